// Catches the file choosers that a page opens; background/choosers.js says when.
// An input outside the document, or in a closed shadow root, sends no event that the window could tell it by.
// So code in the main world first announces it as an event's `relatedTarget`, which both worlds can read.

const INPUT_ANNOUNCED = "browser-bridge-file-input";
const PICKER_SHOWN = "browser-bridge-picker";

/** @type {AbortController | undefined} */
let catchingChoosers;
/** @type {{input: HTMLInputElement, ref?: number} | undefined} */
let latestChooser;

/** @param {unknown} element @returns {element is HTMLInputElement} */
function isFileInput(element) {
  return element instanceof HTMLInputElement && element.type === "file";
}

/** @param {Event} event Its default action is the native dialog. @param {HTMLInputElement} input */
function catchChooser(event, input) {
  if (event.defaultPrevented) return;
  event.preventDefault();
  latestChooser = { input };
  emit("chooser");
}

/** @param {Event} event */
function catchInputClick(event) {
  const [input] = event.composedPath();
  if (isFileInput(input)) afterPage(event, () => catchChooser(event, input));
}

/** @param {Event} event */
function catchAtInput(event) {
  const input = /** @type {HTMLInputElement} */ (event.currentTarget);
  // The window's listener sees the others, and lets the page have their click first.
  const isUnseen = !input.isConnected || input.getRootNode() instanceof ShadowRoot;
  if (catchingChoosers && (isUnseen || event.type === PICKER_SHOWN)) catchChooser(event, input);
}

/** @param {Event} event */
function meetAnnouncedInput(event) {
  const announced = /** @type {FocusEvent} */ (event).relatedTarget;
  if (!(announced instanceof Element)) return;
  // An input in a shadow root arrives as its host.
  for (const input of isFileInput(announced) ? [announced] : queryDeep(announced, "input[type=file]")) {
    for (const type of ["click", PICKER_SHOWN]) input.addEventListener(type, catchAtInput);
  }
}

/** This also tells of a link that is clicked outside the document. @param {{downloadRequest: string | null}} event */
function expectLinkDownload({ downloadRequest }) {
  if (downloadRequest !== null) expectFromAction("download");
}

function stopCatchingChoosers() {
  catchingChoosers?.abort();
  catchingChoosers = undefined;
}

onRelease(stopCatchingChoosers);

operations.catchChoosers = ({ wanted }) => {
  stopCatchingChoosers();
  if (!wanted) return;
  catchingChoosers = new AbortController();
  const options = { capture: true, signal: catchingChoosers.signal };
  addEventListener("click", catchInputClick, options);
  addEventListener(INPUT_ANNOUNCED, meetAnnouncedInput, options);
  /** @type {any} */ (window).navigation?.addEventListener("navigate", expectLinkDownload, options);
};

operations.describeChooser = () => {
  if (!latestChooser) return null;
  latestChooser.ref = refOf(latestChooser.input);
  return { ref: latestChooser.ref, multiple: latestChooser.input.multiple };
};

hookHandlers.download = (url) => emit("download", String(url));
