// `select`: finds the select that a target stands for, and hands over to the module for a native or a custom one.

import { checkEnabled, waitForActionable } from "../act/actionability.js";
import { showCursor } from "../act/cursor.js";
import { CUSTOM_SELECTS, widgetOver } from "../dom/forms.js";
import { isVisible } from "../dom/visibility.js";
import { captionedBy, controlOf } from "../locator/retarget.js";
import { beginCustomChoice } from "./custom-select.js";
import { chooseNative, nativeOptions } from "./native-select.js";
import { optionLabel } from "./options.js";
import { endWatch } from "./watch.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { SelectOperationArgs, SelectStep } from "../../shared/protocol.js" */

const RADIO_GROUPS = "[role=radiogroup], fieldset:has([type=radio])";

/**
 * The custom select or group of radio buttons that a caption names, or that is the only control in a wrapper.
 * @param {Element} element
 */
export function choiceControlOf(element) {
  const choices = `${CUSTOM_SELECTS}, ${RADIO_GROUPS}`;
  if (element.matches(`${choices}, input, textarea, select`) || controlOf(element) !== element) return undefined;
  const root = /** @type {ParentNode} */ (element.getRootNode());
  const { id } = element.closest("[id]") ?? element;
  const named = id ? [...root.querySelectorAll(`:is(${choices})[aria-labelledby~="${CSS.escape(id)}"]`)] : [];
  const captioned = captionedBy(element);
  if (captioned?.matches(choices)) return captioned;
  const inside = [...(captioned ?? element).querySelectorAll(choices)].filter((one) => isVisible(one));
  const group = element.closest("legend")?.parentElement;
  if (group?.matches(RADIO_GROUPS)) return group;
  return named.find((one) => isVisible(one)) ?? (inside.length === 1 ? inside[0] : undefined);
}

/** @param {SelectOperationArgs} args @param {PageCall} call @returns {Promise<SelectStep>} */
export async function select({ target, choice, mayAdd = false }, call) {
  const { element, point, chosen } = await waitForActionable(target, { forValue: true }, call);
  const inner = controlOf(element);
  const isNamed = inner instanceof HTMLSelectElement || element instanceof HTMLLabelElement;
  const control =
    choiceControlOf(element) ??
    (isNamed || (inner.matches(CUSTOM_SELECTS) && !element.matches(CUSTOM_SELECTS)) ? inner : element);
  checkEnabled(control, {});
  showCursor(control, point);
  endWatch(control);
  if (!(control instanceof HTMLSelectElement)) {
    Object.assign(beginCustomChoice(control), { mayAdd, chosen });
    return { custom: choice };
  }
  // A widget that draws a hidden select keeps a value of its own, and may not hear of a change to the select.
  const widget = widgetOver(control);
  const combobox = widget?.matches(CUSTOM_SELECTS) ? widget : widget?.querySelector(CUSTOM_SELECTS);
  if (!combobox) {
    await chooseNative(control, choice, call, chosen);
    return {};
  }
  // Such a widget often loads its options as it is searched.
  const labels = await nativeOptions(control, choice, call).then(
    (options) => options.map(optionLabel),
    (error) => (choice.by === "label" && error.code === "not_found" ? choice.wanted : Promise.reject(error)),
  );
  Object.assign(beginCustomChoice(combobox), { mayAdd, chosen });
  return { custom: { by: "label", wanted: labels } };
}
