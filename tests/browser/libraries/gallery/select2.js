import "select2/dist/css/select2.css";
import $ from "jquery";
import install from "select2";
import { addSelect } from "./selects.js";

install(window, $);
const selects = [addSelect("City"), addSelect("Stops", true)];
$(selects).select2({ width: "300px" });

const chosen = (select) => Array.from($(select).select2("data"), (item) => item.id);
window.readState = () => Object.fromEntries(selects.map((select) => [select.id, chosen(select)]));
