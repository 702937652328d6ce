import "quill/dist/quill.core.css";
import Quill from "quill";

const quill = new Quill("#app");
quill.setText("old\ntext");

window.readState = () => quill.getText().slice(0, -1);
window.hasBold = () => quill.getContents().ops.some((op) => op.attributes?.bold);
