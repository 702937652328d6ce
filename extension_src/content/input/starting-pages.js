// A tab that the background opens can be given only an address. Where it needs this page's origin or a request body,
// it starts on a blob of this origin, whose script does the rest.

const BLOB_MS = 60_000;

/** @typedef {{name: string, value: string, file?: {url: string, type: string}}} PostedField */

/** @param {Blob} blob */
function temporaryUrl(blob) {
  const url = URL.createObjectURL(blob);
  setTimeout(() => URL.revokeObjectURL(url), BLOB_MS);
  return url;
}

/** @template {unknown[]} Args @param {(...args: Args) => unknown} script @param {Args} args */
function startingPage(script, ...args) {
  const html = `<!doctype html><script>(${script})(...${JSON.stringify(args).replaceAll("<", "\\u003c")})</script>`;
  return temporaryUrl(new Blob([html], { type: "text/html;charset=utf-8" }));
}

/** The address of a page that leaves its tab blank, with this page's origin. */
export function blankPageUrl() {
  return startingPage(() => location.replace("about:blank"));
}

/** Runs in the new tab. @param {Record<string, string>} attributes @param {PostedField[]} fields */
async function postFields(attributes, fields) {
  const form = document.createElement("form");
  for (const [name, value] of Object.entries(attributes)) form.setAttribute(name, value);
  document.documentElement.append(form);
  for (const { name, value, file } of fields) {
    const input = Object.assign(document.createElement("input"), { name, type: file ? "file" : "hidden" });
    Element.prototype.append.call(form, input);
    if (!file) input.value = value;
    else if (value) {
      const transfer = new DataTransfer();
      transfer.items.add(new File([await (await fetch(file.url)).blob()], value, { type: file.type }));
      input.files = transfer.files;
    }
  }
  HTMLFormElement.prototype.submit.call(form);
}

/** The address of a page that posts `data`. @param {Record<string, string>} attributes The form's. @param {FormData} data */
export function postingPageUrl(attributes, data) {
  /** @type {PostedField[]} */
  const fields = [];
  data.forEach((value, name) => {
    if (typeof value === "string") fields.push({ name, value });
    else fields.push({ name, value: value.name, file: { url: temporaryUrl(value), type: value.type } });
  });
  return startingPage(postFields, attributes, fields);
}
