// Firefox shows JSON in a privileged viewer that no extension can read. In an agent's tab it is shown as text instead.

/** @param {{type: string, responseHeaders?: {name: string, value?: string}[]}} details of a document's response */
export function withoutJsonViewer({ type, responseHeaders = [] }) {
  const header = responseHeaders.find(({ name }) => name.toLowerCase() === "content-type");
  if (type !== "main_frame" || !header || !/^application\/([\w.-]+\+)?json\s*(;|$)/i.test(header.value ?? ""))
    return {};
  header.value = "text/plain; charset=utf-8";
  // Without this, text that starts like markup could be taken for a page.
  return { responseHeaders: [...responseHeaders, { name: "X-Content-Type-Options", value: "nosniff" }] };
}
