// The addresses that a page's markup gives.

/** A page that was opened with a password in its address hands that on to every relative link. @param {string} written */
export function resolveAddress(written) {
  const url = URL.parse(written, document.baseURI);
  return url?.password ? Object.assign(url, { username: "", password: "" }) : url;
}
