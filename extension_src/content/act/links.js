// Links and forms that an action activates. Left to the browser, a new tab would take the person's selection
// (Chrome) or be stopped as a popup (synthetic clicks), so the background opens it instead.

/** @param {string | null} own */
function browsingTarget(own) {
  return own ?? document.querySelector("base[target]")?.getAttribute("target") ?? "";
}

/** @param {string} target */
function opensNewTab(target) {
  if (["", "_self", "_top", "_parent"].includes(target.toLowerCase())) return false;
  if (target.toLowerCase() === "_blank") return true;
  // The name may belong to a frame further in or out, which only the browser can look up.
  const frames = [.../** @type {NodeListOf<HTMLIFrameElement>} */ (document.querySelectorAll("iframe, frame"))];
  const mayBeFrame = frames.some((frame) => frame.name === target || frame.contentWindow?.length);
  return window === window.top && target !== window.name && !mayBeFrame;
}

/** @param {string} url */
function openInNewTab(url) {
  expectFromAction("tab");
  emit("openTab", url);
}

/** @param {Event} event */
function followLink(event) {
  const { button, ctrlKey, metaKey, shiftKey, clientX, clientY } = /** @type {MouseEvent} */ (event);
  /** @type {Node | null} */
  let link = /** @type {Node} */ (event.composedPath()[0]);
  // A closed shadow root hides the rest of the path.
  if (link instanceof Element && shadowRootOf(link)) link = deepElementFromPoint(clientX, clientY) ?? link;
  while (link && !(link instanceof HTMLAnchorElement || link instanceof HTMLAreaElement)) link = flatParent(link);
  if (!link?.href || button === 2 || link.isContentEditable) return;
  if (link.hasAttribute("download")) return expectFromAction("download");
  const target = browsingTarget(link.getAttribute("target"));
  if (link.protocol === "blob:" && opensNewTab(target) && !event.isTrusted) {
    noteForAction("the link opens a new tab, which the popup blocker stops unless this site may open popups");
  }
  if (!/^(https?|file):/.test(link.href)) return;
  if (button === 1 || ctrlKey || metaKey || shiftKey || opensNewTab(target)) {
    // A tab of ours has no `opener`, which these ask for.
    const wantsOpener = link.relList.contains("opener") || (opensNewTab(target) && target.toLowerCase() !== "_blank");
    if (wantsOpener && event.isTrusted) return expectFromAction("tab");
    event.preventDefault();
    openInNewTab(link.href);
  } else if (!link.href.includes("#") || link.href.split("#")[0] !== location.href.split("#")[0]) {
    if (target === "" || target.startsWith("_")) expectFromAction("navigation");
  }
}

/** @param {Event} event */
function followSubmission(event) {
  const { submitter, target: form } = /** @type {SubmitEvent} */ (event);
  if (!(form instanceof HTMLFormElement)) return;
  const setting = (/** @type {string} */ name) =>
    submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name);
  if (setting("method")?.toLowerCase() === "dialog" || setting("action")?.startsWith("javascript:")) return;
  const target = browsingTarget(setting("target"));
  if (opensNewTab(target) && !navigator.userActivation.isActive) submitInNewTab(event, form, setting);
  else if (opensNewTab(target)) expectFromAction("tab");
  else if (target === "" || target.startsWith("_")) expectFromAction("navigation");
}

/**
 * After synthetic input the popup blocker would stop the form. A new tab can be given an address, but no request body.
 * @param {Event} event @param {HTMLFormElement} form @param {(name: string) => string | null} setting
 */
function submitInNewTab(event, form, setting) {
  if (setting("method")?.toLowerCase() === "post") {
    return noteForAction(
      "the form posts into a new tab, which the popup blocker stops unless this site may open popups",
    );
  }
  const url = new URL(setting("action") || location.href, document.baseURI);
  url.search = "";
  new FormData(form, /** @type {SubmitEvent} */ (event).submitter).forEach((value, name) => {
    url.searchParams.append(name, typeof value === "string" ? value : value.name);
  });
  event.preventDefault();
  openInNewTab(url.href);
}
