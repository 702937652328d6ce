/** @import { ChildTarget, FailureCode } from "./protocol.js" */

/** An error for the agent: `code: what happened. What to do next.` */
export class Failure extends Error {
  /** The frame's document went away before it answered. */
  navigated = false;
  /** @type {ChildTarget | undefined} The target lies in this child frame. */
  descend;

  /** @param {FailureCode} code @param {string} message @param {string} [detail] The stack of an `internal` error. */
  constructor(code, message, detail) {
    super(message);
    this.code = code;
    this.detail = detail;
  }
}

const PDF_VIEWER =
  "this is the browser's PDF viewer, which has no elements. `read` gives its text, for the whole PDF; " +
  "`screenshot`, `navigate` and `close` also work.";

export function pdfViewer() {
  return new Failure("restricted_page", PDF_VIEWER);
}

/** By its message, which is all that a content script's error keeps. @param {unknown} error */
export function isPdfViewer(error) {
  return error instanceof Failure && error.message === PDF_VIEWER;
}

/** Whether our own code is at fault. A browser API refuses with a plain Error or a DOMException. @param {unknown} error */
export function isProgrammingError(error) {
  return [TypeError, ReferenceError, RangeError, SyntaxError, URIError].some((type) => error instanceof type);
}

/** Text from a page, as one line that cannot pass for ours. @param {unknown} text */
export function quote(text) {
  const hex = (/** @type {string} */ char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(String(text)).replace(/[\u007f-\u009f\u2028\u2029]/g, hex);
}

/** @param {unknown} error @param {...FailureCode} codes @returns {error is Failure} */
export function failedWith(error, ...codes) {
  return error instanceof Failure && codes.includes(error.code);
}

/** @param {unknown} error */
export function messageOf(error) {
  return String(/** @type {Error | undefined} */ (error)?.message ?? error);
}

/** For work whose failure changes nothing, such as tidying a tab that has just closed. */
export function ignore() {}
