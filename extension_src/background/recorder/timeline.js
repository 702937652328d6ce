// Puts a recording together: the steps in order, each with what followed it. Pages and the browser report by different
// ways, so this goes by their clocks and not by the order in which they were heard.

/** @import { RecordedStep, SentRequest } from "../../shared/protocol.js" */

/** @typedef {{id: string, at: number, step: RecordedStep}} TimedStep */
/**
 * Something that the browser saw in a tab. It has one of the optional fields.
 * @typedef {object} Happening
 * @property {string} id
 * @property {number} at
 * @property {number} tab
 * @property {string} [url]
 * @property {number} [status] Goes with `url`.
 * @property {number} [openedTab]
 * @property {boolean} [download]
 * @property {SentRequest} [request]
 */

// A person takes their time between steps, and a page sends requests by itself too.
const REQUEST_MS = 1000;
const FOLLOWS_MS = 15_000;
// Browsers let a page open a tab for this long after a press.
const OPENS_MS = 5000;
const PRESSES = ["click", "press", "select"];
const MOST_REQUESTS = 10;
// Typing ends when the person does something else, and a page answers each key.
const TYPING = ["fill", "type", "hover"];

/** @param {TimedStep[]} steps @param {number} tab @param {number} at */
export function stepBefore(steps, tab, at) {
  return steps
    .filter((one) => one.step.tab === tab && one.at <= at)
    .sort((a, b) => a.at - b.at)
    .at(-1);
}

/** @param {TimedStep[]} timed @param {Happening[]} happenings @returns {RecordedStep[]} */
export function assembleSteps(timed, happenings) {
  const steps = structuredClone(timed).sort((a, b) => a.at - b.at);
  const inOrder = happenings.toSorted((a, b) => a.at - b.at);
  for (const { at, tab, url, status, openedTab, download, request } of inOrder) {
    const cause = stepBefore(steps, tab, at);
    if (!cause) continue;
    const { step } = cause;
    // The page stands still while its dialog is open, and while the person drags.
    const delay = step.dialog || step.tool === "drag" ? 0 : at - cause.at;
    if (delay > FOLLOWS_MS || TYPING.includes(step.tool)) continue;
    if (url) Object.assign(step, { url }, status && { status });
    if (openedTab !== undefined && delay <= OPENS_MS && PRESSES.includes(step.tool) && !step.url)
      step.openedTab ??= openedTab;
    if (download) step.download = true;
    if (request && delay <= REQUEST_MS && !["open", "navigate"].includes(step.tool))
      step.requests = [...(step.requests ?? []), request].slice(0, MOST_REQUESTS);
  }
  /** @type {Map<number | undefined, string | undefined>} */
  const urls = new Map();
  for (const { at, step } of steps) {
    const moved = inOrder.findLast((one) => one.url && one.tab === step.tab && one.at < at);
    if (step.tool === "open") urls.set(step.tab, String(step.args.url));
    else step.urlBefore = moved?.url ?? urls.get(step.tab);
  }
  const all = steps.map(({ step }) => step);
  return all.filter((step, index) => step.tool !== "open" || index === 0 || needsOpening(step.tab, all));
}

/**
 * A tab that no step opened, as one from the browser's own menu, is opened by its address. But a page can open tabs
 * too, so only one in which the person did something counts.
 * @param {number | undefined} tab @param {RecordedStep[]} steps
 */
function needsOpening(tab, steps) {
  return (
    steps.some((step) => step.tab === tab && step.tool !== "open") && !steps.some((step) => step.openedTab === tab)
  );
}
