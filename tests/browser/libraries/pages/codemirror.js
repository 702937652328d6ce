import { basicSetup, EditorView } from "codemirror";

const view = new EditorView({ doc: "old\ntext", extensions: [basicSetup], parent: document.querySelector("#app") });

window.readState = () => view.state.doc.toString();
