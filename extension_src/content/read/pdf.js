// Chrome puts its PDF viewer in a document of the file's own origin, whose requests have the tab's cookies and cache.

import { fetchPdfAt } from "../../shared/pdf.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { NoArgs } from "../../shared/protocol.js" */

/** @param {NoArgs} _ @param {PageCall} call */
export function fetchOwnPdf(_, call) {
  return fetchPdfAt(location.href, call.deadline);
}
