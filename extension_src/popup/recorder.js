// Recording a routine in the popup: Record, the steps so far, and the form that names it and its parameters.

import { MASK } from "../shared/secret-text.js";
import { byId, element, fill, press, setText, tabButton } from "./view.js";

/** @import { Overview } from "../background/ui/overview.js" */
/** @import { RecordedStep } from "../shared/protocol.js" */

/** @typedef {Overview["recorder"]} Recorder */

// As the routine store and the secret store take them.
const ROUTINE_NAME = "(?!.*\\.json$)[\\p{L}\\p{N}_]([\\p{L}\\p{N}_ .\\-]{0,68}[\\p{L}\\p{N}_\\-])?";
const PARAMETER_NAME = "[\\p{L}_][\\p{L}\\p{N}_\\-]{0,39}";
const SECRET_NAME = "[\\p{L}\\p{N}_][\\p{L}\\p{N}_.@\\-]{0,63}";
const NAMING_HINT = "Name a value to make it a parameter. For a password, name a stored secret.";
const LATEST_STEPS = 4;
/** @type {Record<string, string>} */
const TOOL_WORDS = { set_checked: "check", request_human: "you" };

/** @param {RecordedStep} step */
function subjectOf({ args, targets = [] }) {
  const named = targets.map(({ name, role }) => (name ? `“${name}”` : role)).join(" to ");
  return (
    [args.key, named].filter(Boolean).join(" in ") || String(args.url ?? args.action ?? args.message ?? args.text ?? "")
  );
}

/** The one value that a step enters, if it has one. @param {RecordedStep} step */
function enteredBy({ args }) {
  const values = /** @type {string[]} */ (args.labels ?? args.files ?? [args.text ?? ""]);
  return values.length === 1 && values[0].trim() && !values[0].includes(MASK) ? values[0] : "";
}

/** @param {RecordedStep[]} steps */
function stepRows(steps) {
  const rows = steps.map((step) =>
    element(
      "li",
      { title: subjectOf(step) },
      element("span", { className: "tool" }, TOOL_WORDS[step.tool] ?? step.tool),
      element("bdi", {}, subjectOf(step)),
    ),
  );
  return element("ol", { className: "recorded", ariaLabel: "Recorded steps" }, ...rows);
}

/** @param {string} id @param {string} pattern @param {{placeholder: string, title: string, required?: boolean, ariaLabel?: string}} more */
function nameField(id, pattern, more) {
  const field = Object.assign(document.createElement("input"), { id, pattern, spellcheck: false, ...more });
  field.autocomplete = "off";
  return field;
}

/** @param {RecordedStep} step @param {number} index */
function valueRow(step, index) {
  const isSecret = step.targets?.[0].secret && step.tool === "fill";
  if (!isSecret && !enteredBy(step)) return [];
  const field = isSecret
    ? nameField(`value-${index}`, SECRET_NAME, {
        placeholder: "ask me each time",
        title: "The name of a stored secret",
      })
    : nameField(`value-${index}`, PARAMETER_NAME, {
        placeholder: step.args.files ? "file" : "always the same",
        title: "A parameter's name, such as order_number",
      });
  const label = element("span", {}, element("bdi", {}, isSecret ? "Secret, not recorded" : enteredBy(step)));
  label.append(element("small", {}, step.targets?.[0].name ?? ""));
  return element("label", { className: "value" }, label, field);
}

/** @param {RecordedStep[]} steps @param {Event} event */
function save(steps, event) {
  event.preventDefault();
  /** @type {Record<number, string>} */
  const names = {};
  /** @type {Map<string, string>} */
  const values = new Map();
  for (const [index, step] of steps.entries()) {
    const field = byId(`value-${index}`);
    if (!field?.value) continue;
    names[index] = field.value;
    if (step.targets?.[0].secret) continue;
    if ([...values].some(([name, value]) => (name === field.value) !== (value === enteredBy(step)))) {
      field.setCustomValidity("A name stands for one value, and a value has one name.");
      return void field.reportValidity();
    }
    values.set(field.value, enteredBy(step));
  }
  press("saveRecording", undefined, { name: byId("routine-name").value, names });
}

/** @param {Recorder} recorder */
function namingForm({ steps }) {
  const rows = steps.flatMap(valueRow);
  const name = nameField("routine-name", ROUTINE_NAME, {
    required: true,
    placeholder: "Routine name",
    ariaLabel: "The routine's name",
    title: "Up to 70 letters, digits, spaces, dots and hyphens",
  });
  const form = element(
    "form",
    { onsubmit: (event) => save(steps, event) },
    stepRows(steps),
    ...(rows.length ? [element("p", { className: "quiet" }, NAMING_HINT)] : []),
    ...rows,
    element(
      "div",
      { className: "line" },
      name,
      tabButton("discardRecording", 0, "Discard"),
      element("button", { id: "save-recording", className: "primary" }, "Save"),
    ),
  );
  form.addEventListener("input", ({ target }) => /** @type {HTMLInputElement} */ (target).setCustomValidity(""));
  return form;
}

/** @param {Recorder} recorder */
function hintFor({ id, isRecording, isFull, tab, unsent, kept }) {
  if (isFull) return "This is as long as a recording gets. Later steps are left out.";
  if (id) return isRecording && !tab.isRecorded ? "This tab is not being recorded." : "";
  if (kept?.error) return `Not saved yet: ${kept.error}`;
  if (unsent.length) return `“${unsent.join("”, “")}” will be saved as soon as the bridge runs.`;
  if (kept) return `Saved as “${kept.name}”. Run it with browser-bridge routine run.`;
  return tab.whyNot || "Do a task once, and run it again in one call.";
}

/** @param {Overview} overview */
export function drawRecorder({ recorder }) {
  const { id, isRecording, steps, tab } = recorder;
  const count = `${steps.length} ${steps.length === 1 ? "step" : "steps"}`;
  byId("recorder").classList.toggle("recording", isRecording);
  setText(byId("recorder-title"), isRecording ? `Recording, ${count}` : id ? `Recorded ${count}` : "Routine");
  setText(byId("recorder-hint"), hintFor(recorder));
  fill(byId("recorder-buttons"), [id, isRecording, tab], () => {
    const disabled = tab.whyNot !== "";
    if (!id) return [tabButton("record", tab.id, "Record", { id: "record", disabled, title: tab.whyNot })];
    if (!isRecording) return [];
    const add = tab.isRecorded || disabled ? [] : [tabButton("record", tab.id, "Add this tab", { id: "record" })];
    return [...add, tabButton("stopRecording", 0, "Stop", { id: "stop-recording", className: "primary" })];
  });
  fill(byId("recorder-body"), [id, isRecording, steps], () => {
    if (!id) return [];
    return [isRecording ? stepRows(steps.slice(-LATEST_STEPS)) : namingForm(recorder)];
  });
}
