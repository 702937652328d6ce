// Firefox hides from a page the data that an extension puts into an event, so a paste is filled from this side.

/** @type {{type: string, content: Record<string, string>} | undefined} */
let comingClipboardEvent;

on("clipboard", (coming) => {
  comingClipboardEvent = coming;
});

listen("paste", (/** @type {ClipboardEvent} */ event) => {
  if (event.isTrusted || comingClipboardEvent?.type !== "paste") return;
  for (const [format, data] of Object.entries(comingClipboardEvent.content)) event.clipboardData?.setData(format, data);
  comingClipboardEvent = undefined;
});
