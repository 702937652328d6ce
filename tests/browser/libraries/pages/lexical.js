import { registerRichText } from "@lexical/rich-text";
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from "lexical";

const element = document.querySelector("#app");
element.contentEditable = "true";
const editor = createEditor({ onError: reportError });
editor.setRootElement(element);
registerRichText(editor);
editor.update(() => {
  for (const text of ["old", "text"]) $getRoot().append($createParagraphNode().append($createTextNode(text)));
});

const read = (reader) => () => editor.getEditorState().read(() => reader($getRoot()));
const textOf = (node) => node.getTextContent();
window.readState = read((root) => root.getChildren().map(textOf).join("\n"));
window.hasBold = read((root) => root.getAllTextNodes().some((node) => node.hasFormat("bold")));
