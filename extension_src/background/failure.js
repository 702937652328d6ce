/** An error for the agent: `code: what happened. What to do next.` */
export class Failure extends Error {
  /** The frame's document went away before it answered. */
  navigated = false;
  /** @type {{frameId: number | undefined, target: any} | undefined} The target lies in this child frame. */
  descend;

  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** Text from a page, as one line that cannot pass for ours. @param {unknown} text */
export function quote(text) {
  const hex = (/** @type {string} */ char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(String(text)).replace(/[\u007f-\u009f\u2028\u2029]/g, hex);
}

/** @param {unknown} error @param {...string} codes @returns {error is Failure} */
export function failedWith(error, ...codes) {
  return error instanceof Failure && codes.includes(error.code);
}

/** @param {unknown} error */
export function messageOf(error) {
  return String(/** @type {Error | undefined} */ (error)?.message ?? error);
}

/** For work whose failure changes nothing, such as tidying a tab that has just closed. */
export function ignore() {}
