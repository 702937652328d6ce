// Rich text, and code editors that take their input through a hidden element.
// Editors indent and close brackets after typed text and take pasted text as it is, but some never finish a paste.

import { takeFocus } from "../act/focus.js";
import { leaveControl } from "../act/leave.js";
import { noteArrival } from "../core/action.js";
import { becomesTrue, nextTask } from "../core/waiting.js";
import { editContextOf, focusedElement } from "../dom/editable.js";
import { editorText } from "../dom/editor-text.js";
import { BUBBLING } from "../dom/events.js";
import { laidOutText } from "../dom/safe-dom.js";
import { copiedByPage, pasteInto } from "../input/clipboard.js";
import { selectContents } from "../input/contents.js";
import { editAtCaret } from "../input/editing.js";
import { domKeystroke, namedKeystroke } from "../input/keyboard.js";
import { checkFocus, insertText } from "./insertion.js";
import { isKept, isTaken, readBack, STATE_CHANGE_MS } from "./read-back.js";
import { expectElsewhere } from "./shown-elsewhere.js";
import { isRenderingOf, withoutSpace } from "./value-matching.js";

/** @import { FillOptions, FillSteps, Outcome } from "./read-back.js" */

// An editor may draw only the part of a text that is in view, but never less than this.
const FEWEST_DRAWN_CHARS = 100;

/** @param {string} text */
function linesOf(text) {
  return text.split("\n").map(withoutSpace).filter(Boolean);
}

/** @param {Element} focused @param {string} text @param {FillOptions} options */
async function pasteText(focused, text, options) {
  checkFocus(focused, options);
  noteArrival(options.call);
  pasteInto(focused, { "text/plain": text });
  await nextTask();
}

/** A placeholder is text that cannot be edited. @param {Element} control */
function hasEditableText(control) {
  const walker = document.createTreeWalker(control, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode())
    if (node.parentElement?.isContentEditable && withoutSpace(node.textContent ?? "")) return true;
  return false;
}

/** @param {Element} control focused and selected @param {string} text @param {FillOptions} options @returns {FillSteps} */
export async function* fillRichText(control, text, options) {
  const focused = focusedElement();
  const read = () => editorText(control);
  const [before, wanted, lastLine] = [read(), withoutSpace(text), linesOf(text).at(-1) ?? ""];
  const isElsewhere = expectElsewhere(control, text);
  let isPartlyDrawn = false;
  /** @returns {Outcome} */
  const outcome = () => {
    const shown = read();
    const now = withoutSpace(shown);
    if (wanted ? now === wanted : !hasEditableText(control)) return "held";
    const showsEnd = now.length >= FEWEST_DRAWN_CHARS && now.endsWith(lastLine.slice(-FEWEST_DRAWN_CHARS / 2));
    const isPart = showsEnd && !wanted.startsWith(now) && linesOf(shown).every((line) => wanted.includes(line));
    isPartlyDrawn ||= isPart && shown !== before;
    if (isPart && isPartlyDrawn) return "held";
    if (isRenderingOf(shown, text, before)) return "reformatted";
    return !now && isElsewhere() ? "elsewhere" : "lost";
  };
  const filling = { control, before, read, outcome };

  const pastesFirst = text.includes("\n");
  if (pastesFirst) await pasteText(focused, text, options);
  else yield* insertText(focused, text, options);
  await nextTask();
  if (text && !(await isTaken(filling)) && read() === before) {
    takeFocus(control);
    await selectContents(control);
    if (pastesFirst) yield* insertText(focused, text, options);
    else await pasteText(focused, text, options);
  }
  await isKept(filling, options);
  return readBack(filling, { watch: options.watch && !isPartlyDrawn });
}

/**
 * @param {Element} input focused and selected
 * @param {Element} editor what draws the text
 * @param {string} text @param {FillOptions} options @returns {FillSteps}
 */
export async function* fillCodeEditor(input, editor, text, options) {
  const drawn = () => laidOutText(editor);
  const before = drawn();
  const [lines, wanted, old] = [linesOf(text), withoutSpace(text), withoutSpace(before)];
  // Line numbers stay whatever the text is.
  const oldLines = linesOf(before).filter((line) => !/^\d+$/.test(line) && !wanted.includes(line));
  const drawsEnd = () => {
    const now = withoutSpace(drawn());
    const isNew = oldLines.length ? oldLines.some((line) => !now.includes(line)) : !wanted || now !== old;
    const gained = () => lines.some((line) => now.includes(line) && !old.includes(line));
    return now.includes(lines.at(-1) ?? "") && (isNew || gained());
  };
  const drawsAll = () => {
    const now = withoutSpace(drawn());
    return now !== old && lines.every((line) => now.includes(line)) && !oldLines.some((line) => now.includes(line));
  };
  /** @type {string | undefined} The whole text, if the editor had to be asked and has told. */
  let model;
  /** @returns {Outcome} */
  const outcome = () => {
    if (model === undefined) {
      // The editor held this very text already.
      const wasThere =
        !oldLines.length && lines.every((line) => old.includes(line)) && linesOf(before).length <= 2 * lines.length + 1;
      if (drawsEnd() || wasThere) return "held";
      return isRenderingOf(drawn(), text, before) ? "reformatted" : "lost";
    }
    if (model.trimEnd() === text.trimEnd()) return "held";
    return withoutSpace(model) === wanted && drawn() !== before ? "reformatted" : "lost";
  };

  if (text) await pasteText(input, text, options);
  else yield* insertText(input, text, options);
  await becomesTrue(drawsEnd, STATE_CHANGE_MS);
  if (!drawsAll()) model = await copyAll(input, options);
  // What draws on a canvas, as a terminal may, could have taken the paste unseen.
  const isReadable = model !== undefined || old || !editor.querySelector("canvas");
  if (text && isReadable && outcome() === "lost") {
    takeFocus(input);
    await selectContents(input);
    checkFocus(input, options);
    compose(input, text);
    await becomesTrue(drawsEnd, STATE_CHANGE_MS);
    model = await copyAll(input, options);
  }
  const note = readBack({ control: input, before, read: () => model ?? drawn(), outcome }, { watch: false });
  if (options.leave) await leaveControl(input, options.leave);
  return note;
}

/**
 * An editor hands all of its text to a `copy` event, drawn or not. No clipboard is involved.
 * @param {Element} input @param {FillOptions} options
 */
async function copyAll(input, options) {
  checkFocus(input, options);
  await selectContents(input);
  const text = copiedByPage(input, "copy")?.["text/plain"];
  await domKeystroke(namedKeystroke("ArrowRight", 39, { command: "moveRight" }));
  return text?.replace(/\r\n?/g, "\n");
}

/** Enters text as an input method does, which editors neither indent nor complete. @param {Element} input @param {string} text */
function compose(input, text) {
  const context = editContextOf(input);
  /** @type {(type: string, data: string) => void} */
  const fire = (type, data) => (context ?? input).dispatchEvent(new CompositionEvent(type, { ...BUBBLING, data }));
  fire("compositionstart", "");
  editAtCaret(input, "insertText", text);
  // No update comes between: an editor takes each back within one line only, and would keep several lines twice.
  fire("compositionend", text);
}
