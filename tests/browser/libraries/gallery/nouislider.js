import "nouislider/dist/nouislider.css";
import { create } from "nouislider";

const state = {};
function addSlider(names, start) {
  const track = document.querySelector("#app").appendChild(document.createElement("div"));
  track.style = "width: 400px; margin: 40px";
  const handleAttributes = names.map((name) => ({ "aria-label": name }));
  create(track, { start, step: 5, range: { min: 0, max: 100 }, handleAttributes }).on("change", (values, handle) => {
    state[names[handle]] = Number(values[handle]);
  });
}
addSlider(["Volume"], [10]);
addSlider(["Lowest", "Highest"], [20, 90]);

window.readState = () => state;
