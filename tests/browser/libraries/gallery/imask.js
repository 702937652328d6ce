import IMask from "imask";

const app = document.querySelector("#app");
app.innerHTML = "<input aria-label=Phone><input aria-label=Price>";
const phone = IMask(app.children[0], { mask: "(000) 000-0000", lazy: false });
const price = IMask(app.children[1], { mask: Number, thousandsSeparator: ",", radix: "." });

window.readState = () => ({ Phone: phone.unmaskedValue, Price: price.typedValue });
