import "flatpickr/dist/flatpickr.css";
import flatpickr from "flatpickr";

const app = document.querySelector("#app");
app.innerHTML = "<input aria-label=Arrival>";
const picker = flatpickr(app.children[0], { allowInput: true });

window.readState = () => ({ Arrival: picker.selectedDates.map((date) => picker.formatDate(date, "Y-m-d")).join() });
