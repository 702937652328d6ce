import "select2/dist/css/select2.css";
import $ from "jquery";
import install from "select2";

install(window, $);
const data = ["Apple", "Banana", "Cherry"].map((text) => ({ id: text[0], text }));
$("#app").html("<p id=single><select id=one></select></p><p id=multiple><select id=many multiple></select></p>");
$("select").select2({ data, width: "300px" });

const chosen = (id) => Array.from($(id).select2("data"), (item) => item.text);
window.readState = () => ({ one: chosen("#one"), many: chosen("#many") });
