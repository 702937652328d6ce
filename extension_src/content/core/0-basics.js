// What every content file builds on. It sorts first, as the others use it while they load.

/** @type {Record<string, (args: any, call: PageCall) => unknown>} What the background can ask of this frame. */
const operations = {};

/** The popup's and the session's settings for this tab; see `pageConfig` in background/injection.js. */
const config = {
  cursor: true,
  hooks: false,
  /** The person has been asked to take over, so dialogs are theirs. */
  attended: false,
  /** The person has used the page since an agent last acted in it. */
  personIsIn: false,
  /** @type {{userAgent?: string, latitude?: number, longitude?: number, offline?: boolean} | undefined} */
  emulation: undefined,
  /** @type {{name: string, origin: string} | undefined} Set in a tab that stands in for a popup. */ opener: undefined,
  /** @type {{policy: string, text?: string}} */ dialogPolicy: { policy: "ask" },
  /** @type {{policy: string, text?: string} | undefined} */ nextDialog: undefined,
};

/** An error for the agent: `code: what happened. What to do next.` */
class Failure extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** Thrown when the rest of a target lies inside a child frame. */
class Descend {
  /** @param {Element} frame @param {object} target */
  constructor(frame, target) {
    this.frame = frame;
    this.target = target;
  }
}

/** Text from a page, as one line that cannot pass for ours. @param {unknown} text */
function quote(text) {
  const hex = (/** @type {string} */ char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(String(text)).replace(/[\u007f-\u009f\u2028\u2029]/g, hex);
}

/** @type {Set<() => void>} */
const releaseSteps = new Set();

/** Runs `undo` each time the tab is released or the background goes away. @param {() => void} undo */
function onRelease(undo) {
  releaseSteps.add(undo);
}

/** @type {WeakSet<Node>} */
const ourNodes = new WeakSet();

/** Keeps an element of ours out of everything that reads the page. @param {Node} node */
function markOurs(node) {
  ourNodes.add(node);
}

/** @param {Node} node */
function isOurs(node) {
  return ourNodes.has(node);
}
