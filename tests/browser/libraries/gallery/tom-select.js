import "tom-select/dist/css/tom-select.css";
import TomSelect from "tom-select";
import { addSelect } from "./selects.js";

const city = new TomSelect(addSelect("City"));
const stops = new TomSelect(addSelect("Stops", true), { plugins: ["remove_button"] });
const tours = new TomSelect(addSelect("Tours", true));

window.readState = () => ({ City: city.getValue(), Stops: stops.getValue(), Tours: tours.getValue() });
