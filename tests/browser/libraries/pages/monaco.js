import * as monaco from "monaco-editor/editor/editor.api.js";

const element = document.querySelector("#app");
element.style.height = "300px";
const editor = monaco.editor.create(element, { value: "old\ntext" });

window.readState = () => editor.getValue();
