// The list of a custom select: which elements are its options, which of them are marked, and scrolling through it.

import { withReadCache } from "../core/read-cache.js";
import { afterPageFrame, becomesTrue } from "../core/waiting.js";
import { focusedElement } from "../dom/editable.js";
import { flatClosest, flatContains, flatParent, flatPath } from "../dom/flat-tree.js";
import { CUSTOM_SELECTS } from "../dom/forms.js";
import { referencedBy } from "../dom/labels.js";
import { elementsUnder, queryDeep } from "../dom/query.js";
import { safeDom } from "../dom/safe-dom.js";
import { clipsContent, isDisabled, isVisible } from "../dom/visibility.js";
import { drawnTexts, optionLabel, optionValue } from "./options.js";

export const CUSTOM_OPTIONS =
  "[role=option], [role=treeitem], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox]";
const LISTS = "[role=listbox], [role=menu], [role=tree]";
const ROWS = "a, button, label, [role=row], [data-value]";
const ICONS = "svg, img, i";
const ROWS_DRAWN_MS = 300;

/** @param {Element} element */
function hasArea(element) {
  const { width, height } = safeDom.rect(element);
  return width > 1 && height > 1;
}

/** Some lists keep their options in a box without an area, for screen readers, and draw other rows. @param {Element} option */
function isDrawn(option) {
  if (option instanceof HTMLOptionElement || !isVisible(option)) return false;
  for (const box of flatPath(option)) {
    const style = getComputedStyle(box);
    if (box === document.body || (clipsContent(style) && !hasArea(box))) return box === document.body;
    if (/absolute|fixed/.test(style.position) && hasArea(box)) break;
  }
  return true;
}

/** @param {Element} element */
function isOpaque(element) {
  return element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

/** @param {Element} option */
export function shownIcons(option) {
  return [...option.querySelectorAll(ICONS)].filter(isOpaque);
}

/** A press on such an option may only fold or unfold it. @param {Element} option */
export function isInBranch(option) {
  return option.closest("[role=treeitem]")?.hasAttribute("aria-expanded") ?? false;
}

/** @param {Element} element */
function hasRowCursor(element) {
  return /pointer|not-allowed/.test(getComputedStyle(element).cursor);
}

/** The row that a text is in, going by what can be clicked. @param {Text} text @param {Element} popup */
function rowAround(text, popup) {
  const path = flatPath(flatParent(text));
  const inside = path.slice(0, path.indexOf(popup));
  const row = inside.find((box) => safeDom.matches(box, ROWS));
  const top = inside.findLast(hasRowCursor);
  if (row || !top) return row ?? inside.find((box) => safeDom.tag(box) === "li");
  // The cursor is inherited, so it may have been set on what holds the rows.
  const alike = (/** @type {Element} */ box) =>
    [box.previousElementSibling, box.nextElementSibling].some(
      (other) => other?.localName === box.localName && other.classList[0] === box.classList[0] && hasRowCursor(other),
    );
  return inside.slice(0, inside.indexOf(top) + 1).findLast(alike) ?? top;
}

export class OptionList {
  /** @type {Map<string, HTMLOptionElement>} A copy of each option met so far, by label: a virtual list reuses its rows. */
  seen = new Map();
  /** @type {Set<Element>} What the page has added or changed meanwhile, among which is a popup that nothing points to. */
  changed = new Set();
  /** The page does not keep `aria-expanded` up to date. */
  ignoresExpanded = false;
  /** It takes several options, though it does not say so. */
  takesMany = false;
  /** @type {Set<string>} Icons that some option has but hides, which is how a tick is kept in place. */
  #ticks = new Set();
  /** @type {Set<Element>} Options that showed before this list was opened. */
  #others = new Set();
  /** @type {Set<Element>} What the select draws while it is closed. A chip in there may have the role of an option. */
  #closedParts = new Set();

  /** @param {Element} control @param {Element} box What draws the control. */
  constructor(control, box) {
    this.control = control;
    if (this.expanded === false)
      this.#closedParts = new Set(
        elementsUnder(box).filter((part) => part.checkVisibility({ visibilityProperty: true })),
      );
    if (!this.expanded || this.#referenced().length)
      this.#others = new Set(queryDeep(document, CUSTOM_OPTIONS).filter(isDrawn));
    this.wasOpen = this.isOpen();
    /** It is part of the page, and no popup. */
    this.isPermanent = this.wasOpen && this.expanded === undefined;
  }

  #owners() {
    const { control } = this;
    const inner = control.querySelector("[aria-controls], [aria-owns]");
    return [control, control.closest(CUSTOM_SELECTS), inner].filter((owner) => owner !== null);
  }

  #referenced() {
    // While it is closed, a select may point to the box that shows its value.
    return this.#owners()
      .flatMap((owner) => [...referencedBy(owner, "aria-controls"), ...referencedBy(owner, "aria-owns")])
      .filter((one) => one.role !== "textbox");
  }

  get expanded() {
    const owner = this.ignoresExpanded ? undefined : this.#owners().find((one) => one.ariaExpanded !== null);
    return owner && owner.ariaExpanded === "true";
  }

  /** @param {Element} element */
  #isOfClosedSelect(element) {
    const parent = flatParent(element);
    // Chips may be the options of a listbox whose last option holds the text field, or that is just before the field.
    if (parent?.matches("[role=listbox]") && this.#isAroundControl(parent)) return true;
    return parent !== null && this.#closedParts.has(parent) && !this.#referenced().includes(parent);
  }

  /** @param {Element} list */
  #isAroundControl(list) {
    const option = flatParent(this.control)?.closest("[role=option]");
    const isBefore = list.nextElementSibling === this.control && getComputedStyle(list).position === "static";
    return (option?.parentElement === list || isBefore) && !this.#referenced().includes(list);
  }

  /** @param {Element} option */
  #isOfOtherSelect(option) {
    const closed = option.closest("[role=combobox][aria-expanded=false]");
    if (closed && !flatContains(closed, this.control) && !flatContains(this.control, closed)) return true;
    const id = option.closest(LISTS)?.id;
    const owner = id && document.querySelector(`[role=combobox][aria-controls~="${CSS.escape(id)}"]`);
    // A popup may have a search field of its own, which then has the focus.
    return Boolean(owner) && owner !== focusedElement() && !this.#owners().some((own) => own === owner);
  }

  /** The options that are drawn now. @returns {Element[]} */
  options() {
    return withReadCache(() => {
      const lists = this.#referenced();
      const within = (/** @type {Element | Document} */ scope) =>
        queryDeep(scope, CUSTOM_OPTIONS).filter((option) => !this.#isOfClosedSelect(option) && isDrawn(option));
      let options = [...new Set([...lists, this.control].flatMap(within))];
      if (!options.length)
        options = within(document).filter((option) => !this.#others.has(option) && !this.#isOfOtherSelect(option));
      if (!options.length) options = this.#rows(lists);
      for (const option of options) this.#remember(option);
      return options;
    });
  }

  /** Rows without the role of an option. @param {Element[]} referenced */
  #rows(referenced) {
    const lists = [...referenced, ...queryDeep(this.control, LISTS), this.control].filter(
      (list) => referenced.includes(list) || (list.matches(LISTS) && !this.#closedParts.has(list)),
    );
    const floats = (/** @type {Element} */ box) => /absolute|fixed/.test(getComputedStyle(box).position);
    const isOpenAround = (/** @type {Element} */ box) => hasArea(box) || !safeDom.rendered(box);
    const popups = lists.length
      ? lists.flatMap((list) => (list.childElementCount && flatClosest(list, isOpenAround)) || [])
      : [...this.changed].filter((box) => box.isConnected && floats(box));
    const rows = popups
      .filter((popup) => !flatContains(popup, this.control) || (popup === this.control && this.expanded === undefined))
      .flatMap((popup) => drawnTexts(popup).flatMap((text) => rowAround(text, popup) ?? []));
    return [...new Set(rows)].filter(isDrawn);
  }

  /** @param {Element} option */
  #remember(option) {
    const label = optionLabel(option);
    if (!this.seen.has(label)) {
      const copy = new Option(label, optionValue(option) ?? undefined);
      // A list tells that it is searching, or has found nothing, in a row among its options.
      copy.disabled = isDisabled(option) || option.matches("[role=alert], [role=status]");
      this.seen.set(label, copy);
    }
    if (!isOpaque(option)) return;
    for (const icon of option.querySelectorAll(ICONS)) if (!isOpaque(icon)) this.#ticks.add(icon.outerHTML);
  }

  /** A list that is fading out still has its options. */
  isOpen() {
    return this.expanded ?? this.options().length > 0;
  }

  /** Whether the element is part of the list, rather than of what the select shows. @param {Element} element */
  holds(element) {
    const lists = this.#referenced();
    const isPart = (/** @type {Element} */ box) =>
      lists.includes(box) ||
      (safeDom.matches(box, CUSTOM_OPTIONS) && !this.#isOfClosedSelect(box)) ||
      (safeDom.matches(box, LISTS) &&
        !this.#closedParts.has(box) &&
        !this.#isAroundControl(box) &&
        (box !== this.control || this.isPermanent));
    return flatClosest(element, isPart) !== null;
  }

  /** @param {Element} option */
  isOneOfMany(option) {
    return (
      this.takesMany ||
      option.matches("[role=menuitemcheckbox], :has([type=checkbox])") ||
      flatClosest(option, (box) => safeDom.attribute(box, "aria-multiselectable") === "true") !== null
    );
  }

  /**
   * Whether the option is marked as chosen. In a popup that takes one, `aria-selected` may only follow the pointer.
   * @param {Element} option
   */
  isMarked(option) {
    if (option.ariaSelected === "true" && (this.isPermanent || this.isOneOfMany(option))) return true;
    if (option.matches("[aria-checked=true], :has(input:checked, [aria-checked=true])")) return true;
    // The caret of a branch is hidden in the leaves, as a tick is in what is not chosen.
    if (isInBranch(option)) return false;
    return shownIcons(option).some((icon) => this.#ticks.has(icon.outerHTML));
  }

  #scroller() {
    const [first] = this.options();
    const scrolls = (/** @type {Element} */ box) =>
      box.scrollHeight > box.clientHeight + 1 && clipsContent(getComputedStyle(box));
    const around = flatPath(first).slice(1);
    return around.find((box) => (box === this.control || !flatContains(box, this.control)) && scrolls(box));
  }

  isScrolled() {
    return Boolean(this.#scroller()?.scrollTop);
  }

  /** @param {Element} option */
  isClipped(option) {
    const scroller = this.#scroller();
    if (!scroller) return false;
    const [row, view] = [safeDom.rect(option), safeDom.rect(scroller)];
    return row.top < view.top - 1 || row.bottom > view.bottom + 1;
  }

  /**
   * Scrolls from the top of the list to its end, a drawn stretch at a time, for lists that draw or load rows on demand.
   * @param {() => unknown} isFound
   * @param {number} limit The time at which to give up.
   * @returns {Promise<boolean>} false if it gave up
   */
  async scrollUntil(isFound, limit) {
    const scroller = this.#scroller();
    if (!scroller) return true;
    const drawn = () => {
      const boxes = this.options().map((option) => safeDom.rect(option));
      const origin = safeDom.rect(scroller).top - scroller.scrollTop;
      return {
        top: Math.min(...boxes.map((box) => box.top)) - origin,
        bottom: Math.max(...boxes.map((box) => box.bottom)) - origin,
      };
    };
    const scrollTo = async (/** @type {number} */ top) => {
      scroller.scrollTo({ top, behavior: "instant" });
      // The browser's own event waits for a frame, which a hidden tab may not draw.
      scroller.dispatchEvent(new Event("scroll"));
      const middle = scroller.scrollTop + scroller.clientHeight / 2;
      const isFilled = () => [drawn()].some(({ top, bottom }) => top <= middle && bottom >= middle);
      await becomesTrue(isFilled, ROWS_DRAWN_MS);
    };
    if (scroller.scrollTop) await scrollTo(0);
    this.seen.clear();
    while (!isFound()) {
      if (Date.now() > limit) return false;
      const { scrollTop, scrollHeight, clientHeight } = scroller;
      if (scrollTop + clientHeight < scrollHeight - 1) {
        await scrollTo(Math.max(drawn().bottom - 1, scrollTop + clientHeight / 2));
        if (scroller.scrollTop > scrollTop) continue;
      }
      if (!(await becomesTrue(() => isFound() || scroller.scrollHeight > scrollHeight, ROWS_DRAWN_MS))) break;
    }
    await afterPageFrame();
    return true;
  }
}
