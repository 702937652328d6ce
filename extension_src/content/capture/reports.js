// What this frame tells the background's logs: the console, where hooks capture it, and the secrets to keep out.

const BATCHED_MESSAGES = 1000;

/** @type {{messages: {level: string}[], dropped: number, droppedErrors: number} | undefined} */
let consoleBatch;

hookHandlers.console = (text) => {
  const { level, texts, hasFormat, url, line } = JSON.parse(text);
  if (!consoleBatch) {
    consoleBatch = { messages: [], dropped: 0, droppedErrors: 0 };
    Promise.resolve().then(() => {
      emit("console", consoleBatch);
      consoleBatch = undefined;
    });
  }
  const message = {
    level: String(level),
    texts: Array.from(texts, (one) => String(one).slice(0, 4000)).slice(0, 50),
    hasFormat: Boolean(hasFormat),
    url: url ? String(url) : undefined,
    line: Number(line) || undefined,
    timestamp: Date.now(),
  };
  if (consoleBatch.messages.push(message) <= BATCHED_MESSAGES) return;
  consoleBatch.dropped++;
  if (consoleBatch.messages.shift()?.level === "error") consoleBatch.droppedErrors++;
};

/** @type {WeakMap<Element, string>} */
const secretFieldNames = new WeakMap();

/** @param {Element} element */
function secretEntry(element) {
  const { value } = /** @type {HTMLInputElement} */ (element);
  if (!value || !isSecret(element)) return undefined;
  if (!secretFieldNames.has(element)) secretFieldNames.set(element, String(Math.random()));
  return { field: secretFieldNames.get(element), value: value.slice(0, 1000) };
}

/** The field will be gone by the time that its request is looked at. @param {Event} event */
function reportSecret(event) {
  const [field] = event.composedPath();
  const entry = field instanceof Element && secretEntry(field);
  if (entry) emit("secret", entry);
}

operations.watchSecrets = () => addEventListener("input", reportSecret, true);
onRelease(() => removeEventListener("input", reportSecret, true));

operations.enteredSecrets = () => queryDeep(document, "input").flatMap((field) => secretEntry(field) ?? []);
