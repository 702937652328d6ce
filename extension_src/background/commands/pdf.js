import { api } from "../../platform/api.js";
import { platform } from "../../platform/index.js";
import { Failure, isPdfViewer } from "../../shared/failure.js";
import { DOWNLOAD_INSTEAD, fetchPdfAt } from "../../shared/pdf.js";
import { callFrame } from "../frames/frames.js";
import { checkAllFrames, checkUrlOf } from "../policy/rules.js";
import { isPosted } from "../tabs/posted-pages.js";

/** @import { Command } from "../core/call.js" */

/** @type {Command<"pdfUrl">} */
export async function pdfUrl({ frameId }, call) {
  const refusal = await callFrame(call, frameId, "documentToken", {}, { refs: false }).catch((error) => error);
  if (refusal instanceof Error && !isPdfViewer(refusal)) throw refusal;
  if (!isPdfViewer(refusal)) return null;
  const frame = await api.webNavigation.getFrame({ tabId: call.tab.id, frameId });
  // webNavigation does not know a `blob:` page.
  const url = frame?.url ?? (frameId === 0 && call.tab.url);
  if (!url) return null;
  checkUrlOf(url, frameId, call.session);
  if (frameId) await checkAllFrames(call.tab, call.session);
  return url.split("#")[0];
}

/** @type {Command<"fetchPdf">} */
export async function fetchPdf({ frameId }, call) {
  const { tab } = call;
  const url = await pdfUrl({ frameId }, call);
  if (!url) throw new Failure("stale_ref", "the tab has left the PDF. Read it again.");
  if (url.startsWith("file:")) throw new Failure("unsupported", "this PDF is a file. Pass its `path` to `read`.");
  // A GET of the same address would be another request, with another answer.
  if (isPosted({ id: tab.id, url })) {
    throw new Failure(
      "unsupported",
      `this PDF is the answer to a form, and cannot be fetched again. ${DOWNLOAD_INSTEAD}`,
    );
  }
  if (tab.ports.has(frameId)) return callFrame(call, frameId, "fetchOwnPdf", {}, { refs: false });
  // The background's requests have the cookies of the default store, which may be another account's.
  if ((await platform.cookieStoreOf(tab.id)) !== platform.defaultCookieStore) {
    const cause = "the extension cannot fetch a PDF with the login of a container or a private window";
    throw new Failure("unsupported", `${cause}. ${DOWNLOAD_INSTEAD}`);
  }
  return call.race(fetchPdfAt(url, call.deadline));
}
