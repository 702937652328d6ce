const BROWSER_SCHEMES =
  /^(https?|wss?|file|about|blob|data|javascript|filesystem|view-source|chrome|resource|(chrome|moz)-extension):/;

/** Whether the browser would hand this address to another program. @param {string} url An absolute one. */
export function isAppLink(url) {
  return /^[a-z][a-z\d+.-]*:/.test(url) && !BROWSER_SCHEMES.test(url);
}
