// What every kind of DOM input shares.

const BUBBLING = { bubbles: true, composed: true };
const CANCELABLE = { ...BUBBLING, cancelable: true };

/** @param {string[]} modifiers any of Alt, Control, Meta and Shift */
function modifierFlags(modifiers) {
  return {
    altKey: modifiers.includes("Alt"),
    ctrlKey: modifiers.includes("Control"),
    metaKey: modifiers.includes("Meta"),
    shiftKey: modifiers.includes("Shift"),
  };
}

/**
 * The element and its ancestors as they are rendered, innermost first.
 * @param {Element | null | undefined} element
 * @returns {Element[]}
 */
function inputPath(element) {
  const path = [];
  for (let /** @type {Node | null | undefined} */ node = element; node; node = flatParent(node)) {
    if (node instanceof Element) path.push(node);
  }
  return path;
}

/**
 * Tells the page that a control has a new value, as the browser does after a pick.
 * @param {Element} control
 */
function announceValue(control) {
  control.dispatchEvent(new Event("input", BUBBLING));
  control.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Sets a value that is picked, not typed. Seen from the isolated world, `value` is the browser's own setter, so
 * frameworks that wrap it in the page (React) take the change for the user's.
 * @param {HTMLInputElement} input
 * @param {string} value
 */
function pickValue(input, value) {
  const before = input.value;
  input.value = value;
  if (input.value !== before) announceValue(input);
}

/**
 * Makes exactly these options the selected ones.
 * @param {HTMLSelectElement} select
 * @param {HTMLOptionElement[]} options
 */
function pickOptions(select, options) {
  const wanted = new Set(options);
  if ([...select.options].every((option) => option.selected === wanted.has(option))) return;
  select.selectedIndex = -1;
  for (const option of options) option.selected = true;
  announceValue(select);
}
