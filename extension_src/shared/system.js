/** The browser's system, which need not be the bridge's. For the background: a page's can be emulated. */
export function isMac() {
  return navigator.platform.startsWith("Mac");
}
