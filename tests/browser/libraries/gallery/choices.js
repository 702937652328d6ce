import "choices.js/public/assets/styles/choices.css";
import Choices from "choices.js";
import { addSelect } from "./selects.js";

const city = new Choices(addSelect("City"));
const stops = new Choices(addSelect("Stops", true), { removeItemButton: true });

window.readState = () => ({ City: city.getValue(true), Stops: stops.getValue(true) });
