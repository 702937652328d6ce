// Many menus show a choice only by a picture of a tick, with no `aria-checked` or `aria-selected`.

import { cachedPerRead } from "../core/read-cache.js";
import { safeDom } from "../dom/safe-dom.js";

const ICONS = "svg, img, :is(i, span):empty";
const TICK_NAME = /(^|[^a-z])(check(mark)?|tick)(?![a-z]|.box)/;
const COMPARED_ITEMS = 12;
const LONGEST_ICON_MARKUP = 1000;
const MOST_ICONS = 4;

/** Icons that were hidden in an item that showed. Once every item is ticked, nothing else tells them from ornaments.
 * @type {WeakSet<Element>} */
const onceHiddenIcons = new WeakSet();

/** @param {Element} icon */
function isIconShown(icon) {
  const style = getComputedStyle(icon);
  if (style.visibility !== "visible" || style.opacity === "0" || style.color === "rgba(0, 0, 0, 0)") return false;
  return safeDom.rect(icon).width > 0 && getComputedStyle(icon.parentElement ?? icon).opacity !== "0";
}

/** A stroke that goes down, then further up. @param {Element} icon */
function hasTickShape(icon) {
  const [stroke, ...others] = safeDom.all(icon, "path, polyline");
  if (!(stroke instanceof SVGGeometryElement) || others.length) return false;
  const length = stroke.getTotalLength();
  if (!length) return false;
  const [start, turn, end] = [0, 1 / 3, 1].map((share) => stroke.getPointAtLength(length * share));
  const [left, low, right] =
    start.x < end.x ? [start, turn, end] : [end, stroke.getPointAtLength((length * 2) / 3), start];
  return left.x < low.x && low.x < right.x && low.y > left.y && left.y - right.y > length / 10;
}

/** A page has few kinds of icon, and many of each. @type {(_: void) => Map<string, boolean>} */
const ticksByMarkup = cachedPerRead((/** @type {void} */ _) => new Map());

/** @param {Element} icon */
function looksLikeTick(icon) {
  const markup = icon.outerHTML.slice(0, LONGEST_ICON_MARKUP);
  const ticks = ticksByMarkup();
  if (!ticks.has(markup)) {
    const words = markup.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
    ticks.set(markup, TICK_NAME.test(words) || hasTickShape(icon));
  }
  return ticks.get(markup);
}

/** @param {Element} item */
function iconsOf(item) {
  return [...safeDom.all(item, ICONS)].slice(0, MOST_ICONS);
}

/** The icons of the items around this one. @param {Element} item */
function iconsOfOthers(item) {
  const others = [];
  for (const step of /** @type {const} */ (["previousElementSibling", "nextElementSibling"])) {
    let other = item[step];
    for (let count = 0; other && count < COMPARED_ITEMS; other = other[step], count++) {
      if (other.localName === item.localName && safeDom.text(other).trim() && safeDom.rendered(other))
        others.push(iconsOf(other));
    }
  }
  return others;
}

/** Whether one of several items shows a tick that an item can be without. @param {Element} element */
export function showsTick(element) {
  if (!element.firstElementChild) return false;
  const icons = iconsOf(element);
  if (!icons.length) return false;
  const { parentElement } = element;
  const item = parentElement?.localName === "li" && parentElement.childElementCount === 1 ? parentElement : element;
  const menu = safeDom.closest(element, "[role=listbox], [role=menu]");
  const isOneOfSeveral = [item.previousElementSibling, item.nextElementSibling].some(
    (other) => other?.localName === item.localName,
  );
  if (!(menu || isOneOfSeveral) || !safeDom.text(element).trim()) return false;
  if (safeDom.matches(element, "[aria-haspopup], [aria-expanded], [aria-checked], :has(input)")) return false;
  return icons.some((icon, index) => {
    const isTick = looksLikeTick(icon);
    // Outside a menu, an icon that comes and goes is more often a handle that shows under the pointer.
    if (!isTick && !(menu && index === 0 && icon.localName === "svg")) return false;
    if (!isIconShown(icon)) {
      onceHiddenIcons.add(icon);
      return false;
    }
    if (onceHiddenIcons.has(icon) || (isTick && menu?.role === "listbox")) return true;
    return iconsOfOthers(item).some((others) => {
      const twin = others.length === icons.length ? others[index] : undefined;
      // A button with a tick on it, beside one without a picture, is no choice.
      return twin ? !isIconShown(twin) : isTick && menu !== null && others.length < icons.length;
    });
  });
}
