// Focus, with the events that browsers leave out while a tab is in the background.

const FOCUSABLE =
  "a[href], area[href], button, input, select, textarea, iframe, summary, audio[controls], video[controls], [tabindex]";
const TYPED_INPUTS = new Set(["text", "search", "url", "tel", "email", "password", "number"]);

/** @typedef {HTMLInputElement | HTMLTextAreaElement} TextField */

/**
 * The field being edited, and its value when the page last had a `change` event from it.
 * @type {{field: TextField, value: string} | undefined}
 */
let uncommittedEdit;
/** @type {WeakMap<TextField, string>} */
const committedValues = new WeakMap();

/**
 * @param {unknown} element
 * @returns {element is TextField}
 */
function isTextField(element) {
  return (
    element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && TYPED_INPUTS.has(element.type))
  );
}

/**
 * The outermost element of the rich-text region that holds this one.
 * @param {Element} element
 * @returns {HTMLElement | undefined}
 */
function editingHostOf(element) {
  if (!(element instanceof HTMLElement && element.isContentEditable)) return undefined;
  let host = element;
  while (host !== document.body && host.parentElement?.isContentEditable) host = host.parentElement;
  return host;
}

/** @param {Element} element */
function takesFocus(element) {
  if (element.matches(":disabled")) return false;
  return element.matches(FOCUSABLE) || editingHostOf(element) === element || editContextOf(element) !== undefined;
}

/**
 * Editors such as Monaco take text through an EditContext, on an element that is not otherwise editable.
 * @param {Element} element
 * @returns {EventTarget | undefined}
 */
function editContextOf(element) {
  return /** @type {{editContext?: EventTarget}} */ (element).editContext ?? undefined;
}

/** The element that keys go to, inside any shadow root. */
function focusedElement() {
  let element = document.activeElement ?? document.documentElement;
  for (let inner = /** @type {Element | null} */ (element); inner; inner = hostedRoot(inner)?.activeElement ?? null)
    element = inner;
  return element;
}

/**
 * Moves the focus, or with null takes it away.
 * @param {Element | null} element
 */
function moveFocus(element) {
  const previous = /** @type {HTMLElement} */ (focusedElement());
  if (previous === element) return;
  const hadFocus = previous !== document.body || previous.isContentEditable;
  if (!element && !hadFocus) return;

  commitEdit();
  let announced = false;
  const notice = () => {
    announced = true;
  };
  // Focus events stop at the shadow root that holds both elements, so the window alone would miss some.
  const listeners = [window, previous.getRootNode()];
  for (const node of listeners) for (const type of ["focus", "blur"]) node.addEventListener(type, notice, true);
  if (element) /** @type {HTMLElement} */ (element).focus({ preventScroll: true });
  else previous.blur();
  for (const node of listeners) for (const type of ["focus", "blur"]) node.removeEventListener(type, notice, true);

  const current = focusedElement();
  if (announced || current === previous) return;
  if (hadFocus) announceFocus(previous, "blur", "focusout", element && current);
  if (element) announceFocus(current, "focus", "focusin", hadFocus ? previous : null);
}

/**
 * @param {Element} element
 * @param {string} type
 * @param {string} bubblingType
 * @param {Element | null} relatedTarget
 */
function announceFocus(element, type, bubblingType, relatedTarget) {
  element.dispatchEvent(new FocusEvent(type, { composed: true, view: window, relatedTarget }));
  element.dispatchEvent(new FocusEvent(bubblingType, { ...BUBBLING, view: window, relatedTarget }));
}

/**
 * Call before editing a field, so that leaving it later fires `change`.
 * @param {Element} field
 */
function beginEdit(field) {
  if (uncommittedEdit?.field === field) return;
  commitEdit();
  if (!isTextField(field)) return;
  const edit = { field, value: field.value };
  uncommittedEdit = edit;
  // Where the browser fires `change` itself, none is owed any more.
  const listening = new AbortController();
  /** @param {Event} event */
  const settle = ({ type }) => {
    listening.abort();
    if (uncommittedEdit !== edit) return;
    if (type === "blur") commitEdit();
    uncommittedEdit = undefined;
  };
  for (const type of ["change", "blur"]) field.addEventListener(type, settle, { signal: listening.signal });
}

/** Fires the `change` that the edited field owes. */
function commitEdit() {
  if (!uncommittedEdit) return;
  const { field, value } = uncommittedEdit;
  uncommittedEdit = undefined;
  if (field.value === value || !field.isConnected) return;
  field.dispatchEvent(new Event("change", { bubbles: true }));
  committedValues.set(field, field.value);
  // The event does not leave a shadow root.
  if (field.getRootNode() !== document) field.getRootNode().addEventListener("change", holdBackRepeatedChange, true);
}

/**
 * When the field is left, the browser fires its own `change` for the value that the page has already had.
 * @param {Event} event
 */
function holdBackRepeatedChange(event) {
  const field = event.target;
  if (!event.isTrusted || !isTextField(field)) return;
  if (committedValues.get(field) === field.value) event.stopImmediatePropagation();
  committedValues.delete(field);
}

/** Called as the script starts, to be ahead of the page's own listeners. */
function listenToChanges() {
  addEventListener("change", holdBackRepeatedChange, true);
}

onRelease(() => removeEventListener("change", holdBackRepeatedChange, true));

/**
 * The elements that Tab visits, in order. `from` is included even if Tab would skip it, to mark the starting place.
 * @param {Element} [from]
 */
function tabOrder(from) {
  /** @type {HTMLElement[]} */
  const stops = [];
  /** @param {Node} node */
  const visit = (node) => {
    if (!(node instanceof Element) || node.hasAttribute("inert")) return;
    if (node === from || isTabStop(node, from)) stops.push(/** @type {HTMLElement} */ (node));
    for (const child of flatChildren(node)) visit(child);
  };
  visit(inputPath(from).find((element) => element.matches(":modal")) ?? document.documentElement);
  /** @param {HTMLElement} element */
  const rank = (element) => (element === document.body ? 0 : element.tabIndex > 0 ? element.tabIndex : 2 ** 31);
  return stops.sort((a, b) => rank(a) - rank(b));
}

/**
 * @param {Element} element
 * @param {Element} [from]
 */
function isTabStop(element, from) {
  if (!takesFocus(element) || Number(element.getAttribute("tabindex")) < 0) return false;
  // The option's older name, which Chrome 120 needs.
  if (!element.checkVisibility({ checkVisibilityCSS: true })) return false;
  if (!(element instanceof HTMLInputElement && element.type === "radio")) return true;
  const group = radioGroupOf(element);
  return !group.some((radio) => radio === from) && (element.checked || !group.some((radio) => radio.checked));
}

/** @param {HTMLInputElement} radio */
function radioGroupOf(radio) {
  if (!radio.name) return [radio];
  const inputs = /** @type {ParentNode} */ (radio.getRootNode()).querySelectorAll("input");
  return [...inputs].filter(
    (other) => other.type === "radio" && other.name === radio.name && other.form === radio.form,
  );
}

/**
 * @param {Element | undefined} from undefined when Tab enters this frame from outside
 * @param {boolean} backwards
 * @returns {Element | "parent" | undefined} the frame in which Tab has to go on, if it does not end here
 */
function tabFrom(from, backwards) {
  const stops = tabOrder(from);
  if (backwards) stops.reverse();
  const onward = stops.slice(from ? stops.indexOf(/** @type {HTMLElement} */ (from)) + 1 : 0);
  const wraps = window === window.top || from?.closest(":modal");
  const next = [...onward, ...(wraps ? stops : [])].find((stop) => stop !== document.body || stop.isContentEditable);
  if (!next) {
    moveFocus(null);
    return wraps ? undefined : "parent";
  }
  moveFocus(next);
  scrollToElement(next, "nearest");
  if (next instanceof HTMLInputElement && isTextField(next)) selectAllIn(next);
  else if (next.isContentEditable) moveCaret(next, { forward: false, unit: "documentboundary" }, false);
  return isFrameElement(next) ? next : undefined;
}
