// This frame's steps. Each is sent at once, as the page may be about to go, and sent again when more is known of it.

import { platform } from "../../platform/content.js";
import { secretMasker } from "../../shared/secret-text.js";
import { recentSecretFields } from "../dom/secrets.js";

/** @import { RecordedStep } from "../../shared/protocol.js" */
/** @import { FromRecorder } from "../../shared/recorder-messages.js" */

/**
 * @typedef {object} Captured
 * @property {string} id
 * @property {number} at
 * @property {RecordedStep} step
 * @property {Element} [element]
 * @property {boolean} [onlyFocuses] A click into a field, which typing there makes needless.
 * @property {() => void} [finish] Completes it, once something else is done.
 */

const KEPT_STEPS = 10;
const SHORTEST_SECRET = 3;
// These hold our own words, which a password that is an ordinary word must not change.
const OWN_WORDS = ["tool", "role", "tag", "key", "type", "button"];

/** @type {Captured[]} */
const capturedSteps = [];
/** @type {Map<Captured, string>} A page may empty the field, and then quote what it held. */
const typedSecrets = new Map();
let onRefused = () => {};

/** @param {() => void} listener Called when the background says that this frame is not recorded, or has gone. */
export function whenRefused(listener) {
  onRefused = listener;
}

/** @param {FromRecorder["recorder"]} recorder */
export async function tellBackground(recorder) {
  try {
    if ((await platform.runtime.sendMessage({ recorder })) === false) onRefused();
  } catch {
    // A worker that ends just then drops the message. A step can be sent twice.
    if (platform.runtime?.id) await platform.runtime.sendMessage({ recorder }).catch(onRefused);
    else onRefused();
  }
}

/** @param {Captured} captured @param {string} value */
export function keepTypedSecret(captured, value) {
  if (value) typedSecrets.set(captured, value);
}

/** A short secret is masked wherever it is a word of its own, as a routine is stored and shared. @returns {(text: string) => string} */
export function pageSecretMasker() {
  const all = [...typedSecrets.values(), ...recentSecretFields.map((field) => field.value)];
  const values = all.filter(({ length }) => length >= SHORTEST_SECRET).map((value) => value.toWellFormed());
  const mask = secretMasker(values);
  return (text) => mask(text).replace(/[\p{L}\d]+/gu, (word) => (values.includes(word) ? mask(word) : word));
}

/** @param {Captured} captured @param {Partial<RecordedStep>} [change] */
export function amendStep(captured, change) {
  if (!capturedSteps.includes(captured)) return;
  const { id, at, step } = captured;
  const mask = pageSecretMasker();
  const masked = JSON.stringify(Object.assign(step, change), (key, value) =>
    typeof value === "string" && !OWN_WORDS.includes(key) ? mask(value) : value,
  );
  tellBackground({ update: { id, at, step: JSON.parse(masked) } });
}

/** @returns {Captured | undefined} */
export function lastStep() {
  return capturedSteps.at(-1);
}

export function finishStep() {
  const last = lastStep();
  const finish = last?.finish;
  if (last) last.finish = undefined;
  finish?.();
}

/** @param {RecordedStep} step @param {Element} [element] @param {number} [at] */
export function addStep(step, element, at = Date.now()) {
  finishStep();
  /** @type {Captured} */
  const captured = { id: String(Math.random()), at, step, element };
  if (capturedSteps.push(captured) > KEPT_STEPS) capturedSteps.shift();
  amendStep(captured);
  return captured;
}

/** @param {Captured | undefined} captured */
export function withdrawStep(captured) {
  if (!captured || !capturedSteps.includes(captured)) return;
  capturedSteps.splice(capturedSteps.indexOf(captured), 1);
  tellBackground({ update: { id: captured.id, at: captured.at } });
}

export function forgetSteps() {
  capturedSteps.length = 0;
  typedSecrets.clear();
}
