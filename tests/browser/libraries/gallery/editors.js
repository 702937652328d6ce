import "quill/dist/quill.core.css";
import { EditorView, minimalSetup } from "codemirror";
import Quill from "quill";

const app = document.querySelector("#app");
app.innerHTML = "<div>old</div><div></div>";
const quill = new Quill(app.children[0]);
quill.root.ariaLabel = "Letter";
const extensions = [minimalSetup, EditorView.contentAttributes.of({ "aria-label": "Code" })];
const view = new EditorView({ doc: "old", extensions, parent: app.children[1] });

window.readState = () => ({ Letter: quill.getText().trimEnd(), Code: view.state.doc.toString() });
