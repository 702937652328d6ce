// Links and forms that an action activates. Left to the browser, a new tab would take the person's selection
// (Chrome) or be stopped as a popup (synthetic clicks), so the background opens it instead.

import { platform } from "../../platform/content.js";
import { isAppLink } from "../../shared/app-links.js";
import { SUBMIT_EVENT } from "../../shared/hook-events.js";
import { currentAction, expectFromAction, noteForAction } from "../core/action.js";
import { config } from "../core/config.js";
import { tellPage } from "../core/hooks.js";
import { emit } from "../core/port.js";
import { onRelease } from "../core/release.js";
import { afterPageListeners } from "../dom/events.js";
import { deepElementFromPoint, flatParent } from "../dom/flat-tree.js";
import { linkSource } from "../dom/link-source.js";
import { postingPageUrl } from "../input/starting-pages.js";

const LINK_EVENTS = ["click", "auxclick", "submit", SUBMIT_EVENT];

export function listenToLinks() {
  for (const type of LINK_EVENTS) addEventListener(type, onLinkEvent, true);
}

onRelease(() => {
  for (const type of LINK_EVENTS) removeEventListener(type, onLinkEvent, true);
});

/** @param {Event} event */
function onLinkEvent(event) {
  // An action's real input lets the page open a tab for some seconds more.
  const mayOpenTab = Boolean(currentAction()) || (config.preventsPopups && navigator.userActivation.isActive);
  if (event.type.endsWith("click")) {
    if (mayOpenTab || config.preventsPrompts) afterPageListeners(event, () => followLink(event, mayOpenTab));
  } else if (mayOpenTab && event.type === "submit") afterPageListeners(event, followSubmission);
  else if (mayOpenTab) followSubmission(event);
}

/** @param {Event} event @param {string} url @returns {boolean} Whether it leads to another program, and was stopped. */
function preventAppLink(event, url) {
  if (!config.preventsPrompts || !isAppLink(url)) return false;
  event.preventDefault();
  emit("prompt", { kind: "appLink", detail: url });
  return true;
}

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

/** @param {string} url @param {HTMLAnchorElement | HTMLAreaElement | HTMLFormElement} element @param {string} [postsTo] */
function openInNewTab(url, element, postsTo) {
  const attribute = (/** @type {string} */ name) => Element.prototype.getAttribute.call(element, name) ?? "";
  const sendsNone = /(^|\s)noreferrer(\s|$)/i.test(attribute("rel"));
  const source = linkSource(sendsNone ? "no-referrer" : attribute("referrerpolicy"));
  expectFromAction("tab");
  emit("openTab", { url, postsTo, source });
}

/** @param {Event} event @param {boolean} mayOpenTab */
function followLink(event, mayOpenTab) {
  const { button, ctrlKey, metaKey, shiftKey, clientX, clientY } = /** @type {MouseEvent} */ (event);
  /** @type {Node | null} */
  let link = /** @type {Node} */ (event.composedPath()[0]);
  // A closed shadow root hides the rest of the path.
  if (link instanceof Element && platform.shadowRootOf(link)) link = deepElementFromPoint(clientX, clientY) ?? link;
  while (link && !(link instanceof HTMLAnchorElement || link instanceof HTMLAreaElement)) link = flatParent(link);
  if (!link?.href || button === 2 || link.isContentEditable) return;
  if (preventAppLink(event, link.href) || !mayOpenTab) return;
  if (link.hasAttribute("download")) return expectFromAction("download");
  const target = browsingTarget(link.getAttribute("target"));
  const isOpenableBlob = link.protocol === "blob:" && platform.tabsOpenBlobs;
  if (link.protocol === "blob:" && !isOpenableBlob && opensNewTab(target) && !event.isTrusted) {
    noteForAction({ code: "linkNeedsPopups" });
  }
  if (!isOpenableBlob && !/^(https?|file):/.test(link.href)) return;
  if (button === 1 || ctrlKey || metaKey || shiftKey || opensNewTab(target)) {
    // A tab of ours has no `opener`, which these ask for.
    const wantsOpener = link.relList.contains("opener") || (opensNewTab(target) && target.toLowerCase() !== "_blank");
    if (wantsOpener && event.isTrusted && !config.preventsPopups) return expectFromAction("tab");
    event.preventDefault();
    if (wantsOpener && event.isTrusted) return tellPage("openWindow", { url: link.href, name: target });
    openInNewTab(link.href, link);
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
  if (preventAppLink(event, URL.parse(setting("action") ?? "", document.baseURI)?.href ?? "")) return;
  const opensHere = config.preventsPopups || !navigator.userActivation.isActive;
  if (opensNewTab(target) && opensHere) submitInNewTab(event, form, setting);
  else if (opensNewTab(target)) expectFromAction("tab");
  else if (target === "" || target.startsWith("_")) expectFromAction("navigation");
}

/**
 * @param {Event} event @param {HTMLFormElement} form @param {(name: string) => string | null} setting
 */
function submitInNewTab(event, form, setting) {
  const posts = setting("method")?.toLowerCase() === "post";
  if (posts && !platform.tabsOpenBlobs) {
    return noteForAction({ code: "formNeedsPopups" });
  }
  const url = new URL(setting("action") || location.href, document.baseURI);
  const data = new FormData(form, /** @type {SubmitEvent} */ (event).submitter);
  event.preventDefault();
  if (posts) {
    const charset = Element.prototype.getAttribute.call(form, "accept-charset") ?? document.characterSet;
    const attributes = {
      method: "post",
      action: url.href,
      enctype: setting("enctype") ?? "",
      "accept-charset": charset,
    };
    return openInNewTab(postingPageUrl(attributes, data), form, url.href);
  }
  url.search = "";
  data.forEach((value, name) => {
    url.searchParams.append(name, typeof value === "string" ? value : value.name);
  });
  openInNewTab(url.href, form);
}
