import "prosemirror-view/style/prosemirror.css";
import { baseKeymap } from "prosemirror-commands";
import { history, undo } from "prosemirror-history";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";

const paragraphs = ["old", "text"].map((text) => schema.node("paragraph", null, schema.text(text)));
const plugins = [history(), keymap({ "Mod-z": undo }), keymap(baseKeymap)];
const state = EditorState.create({ doc: schema.node("doc", null, paragraphs), plugins });
const view = new EditorView(document.querySelector("#app"), { state });

window.readState = () => view.state.doc.textBetween(0, view.state.doc.content.size, "\n", "\n");
window.hasBold = () => view.state.doc.rangeHasMark(0, view.state.doc.content.size, schema.marks.strong);
