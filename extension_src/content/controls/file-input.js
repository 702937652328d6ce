// Gives files to a page. They are built here from their bytes, so the browser needs no access to the disk.

import { Failure, quote } from "../../shared/failure.js";
import { TRANSFER_EVENT } from "../../shared/hook-events.js";
import { beginAction } from "../act/action.js";
import { checkEnabled } from "../act/actionability.js";
import { describe } from "../aria/describe.js";
import { noteArrival, noteForAction } from "../core/action.js";
import { config } from "../core/config.js";
import { tellPage } from "../core/hooks.js";
import { onRelease } from "../core/release.js";
import { retrying } from "../core/retry.js";
import { deepElementFromPoint, flatContains, flatPath } from "../dom/flat-tree.js";
import { isFileInput } from "../dom/forms.js";
import { bringIntoView, middleOf } from "../dom/geometry.js";
import { controlOfLabel } from "../dom/labels.js";
import { queryDeep } from "../dom/query.js";
import { refOf } from "../dom/refs.js";
import { safeDom } from "../dom/safe-dom.js";
import { isVisible } from "../dom/visibility.js";
import { mouseInit } from "../input/pointer.js";
import { fireInputAndChange } from "../input/values.js";
import { targetElement } from "../locator/targets.js";
import { chooserInput } from "./file-chooser.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { FileContent, GiveFilesArgs, GivenFiles, KeepFilePieceArgs, Target } from "../../shared/protocol.js" */

const PIECES_KEPT_MS = 120_000;
const PRESSABLE = "button, a[href], input, summary, [role=button], [role=link], [role=menuitem]";

/** @type {Map<string, {pieces: Blob[][], expiry?: number}>} What has come ahead of each upload, by file. */
const uploadsUnderWay = new Map();

onRelease(() => uploadsUnderWay.clear());

/** @param {string} base64 */
function blobOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Blob([bytes]);
}

/** @param {FileContent[]} files @param {string} upload */
function transferOf(files, upload) {
  const transfer = new DataTransfer();
  for (const [index, { name, type, lastModified, size, data }] of files.entries()) {
    const pieces = uploadsUnderWay.get(upload)?.pieces[index] ?? [];
    const file = new File([...pieces, blobOf(data)], name, { type, lastModified });
    if (file.size !== size) {
      const cause = `${file.size} of the ${size} bytes of ${quote(name)} are in the page, which may have reloaded`;
      throw new Failure("disconnected", `${cause}. No file was given to it; upload again.`);
    }
    transfer.items.add(file);
  }
  return transfer;
}

/**
 * The target, and the file input that it is or labels, once that can take `count` files.
 * @param {Target} target @param {number} count @param {PageCall} call
 */
function uploadTarget(target, count, call) {
  return retrying(call, () => {
    const element = chooserInput(target.ref) ?? targetElement(target);
    const label = element.closest("label");
    const input = [element, label && controlOfLabel(label), inputOver(element)].find(isFileInput);
    checkEnabled(input ?? element, {});
    if (input) checkRoomIn(input, count);
    return { element, input };
  });
}

/** A page may lay a transparent file input over the button that it draws. @param {Element} element */
function inputOver(element) {
  const { x, y } = middleOf(element);
  const covers = (/** @type {Element} */ input) => {
    const box = safeDom.rect(input);
    return box.left < x && x < box.right && box.top < y && y < box.bottom && getComputedStyle(input).opacity === "0";
  };
  return [...(element.parentElement?.querySelectorAll("input[type=file]") ?? [])].find(covers);
}

/** @param {HTMLInputElement} input @param {number} count */
function hasRoom(input, count) {
  return count === 1 || input.multiple || input.webkitdirectory;
}

/** @param {HTMLInputElement} input @param {number} count */
function checkRoomIn(input, count) {
  if (hasRoom(input, count)) return;
  throw new Failure("invalid_argument", `the file input takes one file, not ${count}. Upload them one at a time.`);
}

/** A person can choose any file too, so `accept` refuses none. @param {HTMLInputElement} input @param {File} file */
function accepts(input, { name, type }) {
  const listed = input.accept.toLowerCase().match(/[^\s,]*[./][^\s,]+/g);
  const kinds = ["*/*", type, type.replace(/\/.*/, "/*")];
  return listed?.some((one) => (one.startsWith(".") ? name.toLowerCase().endsWith(one) : kinds.includes(one))) ?? true;
}

/** @param {HTMLInputElement} input @param {DataTransfer} transfer @param {PageCall} call */
function setInputFiles(input, transfer, call) {
  noteArrival(call);
  if (![...transfer.files].every((file) => accepts(input, file))) noteForAction({ code: "fileTypeUnlisted" });
  input.files = transfer.files;
  fireInputAndChange(input);
  return "input";
}

/**
 * Firefox hides what a content script puts in a DataTransfer, so the page's hooks make one.
 * @param {DataTransfer} ours
 */
function transferForPage(ours) {
  let transfer = ours;
  const take = (/** @type {Event} */ event) => {
    transfer = /** @type {DragEvent} */ (event).dataTransfer ?? ours;
  };
  addEventListener(TRANSFER_EVENT, take, true);
  if (config.hooks) tellPage("makeTransfer", [...ours.files]);
  removeEventListener(TRANSFER_EVENT, take, true);
  return transfer;
}

/**
 * Many pages cancel every drag at their root, only so that a missed drop does not open the file.
 * @param {Element} zone @param {DataTransfer} transfer
 * @param {"inside" | "around" | "anywhere"} reach Where the page has to cancel the drag to count as taking them.
 * @param {PageCall} call @returns {boolean} Whether the files were dropped.
 */
function dropFiles(zone, transfer, reach, call) {
  const { x, y } = bringIntoView(zone);
  const underPointer = () => {
    const top = deepElementFromPoint(x, y);
    return top && (flatContains(zone, top) || flatContains(top, zone)) && !top.matches("html, body") ? top : zone;
  };
  const init = { ...mouseInit({ x, y }), dataTransfer: transferForPage(transfer) };
  const fire = (/** @type {string} */ type, at = hit) => !at.dispatchEvent(new DragEvent(type, init));
  const inner = deepElementFromPoint(x, y);
  let hit = inner && flatContains(zone, inner) ? inner : zone;
  fire("dragenter");
  // A zone often takes the pointer from what is in it once a drag has entered.
  if (hit === inner && underPointer() !== hit) {
    hit = underPointer();
    fire("dragenter");
    fire("dragleave", inner);
  }
  let [wantedHere, cancelledOutside] = [false, false];
  const listening = new AbortController();
  const noteCancelledOutside = (/** @type {Event} */ event) => {
    cancelledOutside = reach === "inside" && event.defaultPrevented;
  };
  zone.addEventListener("dragover", noteCancelledOutside, { capture: true, signal: listening.signal });
  const counts = (/** @type {Element} */ one) =>
    reach === "inside" ? flatContains(zone, one) : !one.matches("html, body");
  for (const element of flatPath(hit).filter(counts)) {
    const noteWanted = (/** @type {Event} */ event) => {
      wantedHere = event.defaultPrevented && !cancelledOutside;
    };
    element.addEventListener("dragover", noteWanted, { signal: listening.signal });
  }
  const wanted = fire("dragover");
  listening.abort();
  if (!wantedHere && !(wanted && reach === "anywhere")) {
    fire("dragleave");
    return false;
  }
  if (!wantedHere) noteForAction({ code: "dropOnWholePage" });
  noteArrival(call);
  fire("drop");
  return true;
}

/** @param {KeepFilePieceArgs} args @param {PageCall} call */
export async function keepFilePiece({ target, count, upload, file, data }, call) {
  await uploadTarget(target, count, call);
  const underWay = uploadsUnderWay.get(upload) ?? { pieces: [] };
  uploadsUnderWay.set(upload, underWay);
  underWay.pieces[file] ??= [];
  underWay.pieces[file].push(blobOf(data));
  clearTimeout(underWay.expiry);
  underWay.expiry = setTimeout(() => uploadsUnderWay.delete(upload), PIECES_KEPT_MS);
}

/**
 * Without a `way` in its answer, nothing was given, and the target should be clicked for a chooser.
 * @param {GiveFilesArgs} args @param {PageCall} call @returns {Promise<GivenFiles>}
 */
export async function giveFiles({ target, files, upload, lastResort }, call) {
  const { element, input } = await uploadTarget(target, files.length, call);
  const transfer = transferOf(files, upload);
  call.check();
  beginAction(call);
  const mayBeZone = () => isVisible(element) && (lastResort || !element.matches(PRESSABLE));
  const inputs = /** @type {HTMLInputElement[]} */ (queryDeep(element, "input[type=file]:enabled"));
  const reach = lastResort || element === document.body ? "anywhere" : inputs.length === 1 ? "inside" : "around";
  let way;
  if (input) way = setInputFiles(input, transfer, call);
  else if (mayBeZone() && dropFiles(element, transfer, reach, call)) {
    way = "drop";
    if (inputs.length === 1 && !hasRoom(inputs[0], files.length)) noteForAction({ code: "dropBesideSingleInput" });
  } else if (!lastResort) {
    if (inputs.length !== 1) return { ref: refOf(element) };
    checkRoomIn(inputs[0], files.length);
    way = setInputFiles(inputs[0], transfer, call);
  }
  uploadsUnderWay.delete(upload);
  if (way) return { way };
  const cause = `${describe(element)} was clicked, but it opened no file chooser and takes no dropped files`;
  throw new Failure("invalid_argument", `${cause}. Find the file input with \`dom\`, selector input[type=file].`);
}
