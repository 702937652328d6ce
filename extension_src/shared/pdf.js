// No extension can read what the browser's PDF viewer holds, so the file is fetched again.

import { Failure, messageOf, quote } from "./failure.js";

const PDF_MIB = 32;
export const DOWNLOAD_INSTEAD = "Download it, and pass its `path` to `read`.";

/** @param {Blob} blob @returns {Promise<string>} */
function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/** @param {string} url @param {number} deadline @returns {Promise<string>} Base64. */
export async function fetchPdfAt(url, deadline) {
  const signal = AbortSignal.timeout(Math.max(deadline - Date.now(), 0));
  let bytes = 0;
  const limit = new TransformStream({
    transform(chunk, controller) {
      bytes += chunk.byteLength;
      if (bytes > PDF_MIB * 1024 * 1024) throw new RangeError();
      controller.enqueue(chunk);
    },
  });
  try {
    // A redirect is not followed, as it may lead to a site that is closed to agents.
    const response = await fetch(url, { credentials: "include", cache: "force-cache", redirect: "manual", signal });
    if (response.ok) return await base64Of(await new Response(response.body?.pipeThrough(limit)).blob());
    const answer = response.status ? `HTTP ${response.status}` : "a redirect";
    const cause = `the PDF had to be fetched again, and its server answered with ${answer}`;
    throw new Failure("navigation_failed", `${cause}. The link or the login may have expired: open it anew.`);
  } catch (error) {
    if (error instanceof Failure) throw error;
    if (bytes > PDF_MIB * 1024 * 1024)
      throw new Failure("too_large", `the PDF is over ${PDF_MIB} MiB. ${DOWNLOAD_INSTEAD}`);
    if (signal.aborted) throw new Failure("timeout", "the PDF did not arrive in time. Pass a longer `timeoutMs`.");
    const cause = `the PDF could not be fetched again (${quote(messageOf(error))})`;
    throw new Failure("navigation_failed", `${cause}. ${DOWNLOAD_INSTEAD}`);
  }
}
