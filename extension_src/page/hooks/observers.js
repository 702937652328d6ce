// Intersection and resize observers report when a frame is drawn, which a hidden tab rarely does. Lazy loading and
// endless lists depend on them, so while the tab is in use their targets are measured from here.

import { on } from "../channel.js";
import { replace } from "../patching.js";

/** @typedef {(observer: any, target: Element) => {target: Element}} MeasureEntry */
/** @typedef {(observer: any, entry: any) => string} EntryState what has to change for an entry to be delivered */

/** @type {Set<WeakRef<{measure: () => void}>>} */
const measuredObservers = new Set();
/**
 * @type {WeakMap<object, {measure: () => void, targets: Map<Element, {measured?: string, unconfirmed?: string, delivered?: string}>}>}
 */
const observerRecords = new WeakMap();

on("measureObserved", () => {
  for (const reference of measuredObservers) {
    const record = reference.deref();
    if (!record) measuredObservers.delete(reference);
    else queueMicrotask(record.measure);
  }
});

/**
 * @param {"IntersectionObserver" | "ResizeObserver"} name
 * @param {MeasureEntry} measureEntry
 * @param {EntryState} stateOf
 */
function measureForObservers(name, measureEntry, stateOf) {
  const { prototype } = window[name];
  /** @type {ProxyHandler<any>["construct"]} */
  const construct = (Native, [callback, ...options], subclass) => {
    if (typeof callback !== "function") return new Native(callback);
    /** @type {Map<Element, any>} */
    const targets = new Map();
    /** @param {{target: Element}[]} entries */
    const deliver = (entries) => entries.length && callback.call(observer, entries, observer);
    /** @param {{target: Element}} entry */
    const isNewFromBrowser = (entry) => {
      const seen = targets.get(entry.target) ?? {};
      const state = stateOf(observer, entry);
      const repeats = seen.unconfirmed === state;
      Object.assign(seen, { unconfirmed: undefined, delivered: state });
      return !repeats;
    };
    /** @param {{target: Element}} entry */
    const isNewFromHere = (entry) => {
      const seen = targets.get(entry.target);
      const state = stateOf(observer, entry);
      const isNew = state !== seen.measured && state !== seen.delivered;
      Object.assign(seen, { measured: state }, isNew && { unconfirmed: state, delivered: state });
      return isNew;
    };
    const fromBrowser = (/** @type {{target: Element}[]} */ entries) => deliver(entries.filter(isNewFromBrowser));
    const observer = Reflect.construct(Native, [fromBrowser, ...options], subclass);
    const measure = () =>
      deliver([...targets.keys()].map((target) => measureEntry(observer, target)).filter(isNewFromHere));
    const record = { targets, measure };
    observerRecords.set(observer, record);
    measuredObservers.add(new WeakRef(record));
    return observer;
  };
  replace(window, name, (Native) => new Proxy(Native, { construct }));

  /** @type {Record<string, (targets: Map<Element, object>, target: Element) => unknown>} */
  const bookkeeping = {
    observe: (targets, target) => targets.has(target) || targets.set(target, {}),
    unobserve: (targets, target) => targets.delete(target),
    disconnect: (targets) => targets.clear(),
  };
  for (const [method, note] of Object.entries(bookkeeping)) {
    /** @type {ProxyHandler<any>["apply"]} */
    const apply = (native, observer, args) => {
      native.apply(observer, args);
      const record = observerRecords.get(observer);
      if (record) note(record.targets, args[0]);
    };
    replace(prototype, method, (native) => new Proxy(native, { apply }));
  }
}

/**
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
function overlapOf(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const [width, height] = [Math.min(a.right, b.right) - left, Math.min(a.bottom, b.bottom) - top];
  return width < 0 || height < 0 ? undefined : new DOMRect(left, top, width, height);
}

/** @type {MeasureEntry} */
function measureIntersection(/** @type {IntersectionObserver} */ { root, rootMargin }, /** @type {Element} */ target) {
  const area = root instanceof Element ? root.getBoundingClientRect() : new DOMRect(0, 0, innerWidth, innerHeight);
  const [top, right, bottom, left] = rootMargin.split(" ").map((margin, side) => {
    return Number.parseFloat(margin) * (margin.endsWith("%") ? (side % 2 ? area.width : area.height) / 100 : 1);
  });
  const rootBounds = new DOMRect(area.x - left, area.y - top, area.width + left + right, area.height + top + bottom);
  const box = target.getBoundingClientRect();
  let shown = target.getClientRects().length ? overlapOf(box, rootBounds) : undefined;
  for (let parent = target.parentElement; shown && parent && parent !== root; parent = parent.parentElement) {
    if (parent === document.body) break;
    if (getComputedStyle(parent).overflow !== "visible") shown = overlapOf(shown, parent.getBoundingClientRect());
  }
  const size = box.width * box.height;
  const entry = {
    target,
    rootBounds,
    time: performance.now(),
    boundingClientRect: box,
    intersectionRect: shown ?? new DOMRect(),
    isIntersecting: Boolean(shown),
    intersectionRatio: shown ? (size ? (shown.width * shown.height) / size : 1) : 0,
  };
  return entry;
}

/** @type {MeasureEntry} */
function measureSize(_observer, target) {
  const style = getComputedStyle(target);
  const [top, right, bottom, left] = [style.paddingTop, style.paddingRight, style.paddingBottom, style.paddingLeft].map(
    (padding) => Number.parseFloat(padding) || 0,
  );
  const [width, height] = [
    Math.max(target.clientWidth - left - right, 0),
    Math.max(target.clientHeight - top - bottom, 0),
  ];
  const border = target.getBoundingClientRect();
  const entry = {
    target,
    contentRect: new DOMRect(left, top, width, height),
    contentBoxSize: [{ inlineSize: width, blockSize: height }],
    borderBoxSize: [{ inlineSize: border.width, blockSize: border.height }],
    devicePixelContentBoxSize: [{ inlineSize: width * devicePixelRatio, blockSize: height * devicePixelRatio }],
  };
  return entry;
}

measureForObservers("IntersectionObserver", measureIntersection, (observer, entry) => {
  const passed = observer.thresholds.filter((/** @type {number} */ threshold) => entry.intersectionRatio >= threshold);
  return String(entry.isIntersecting ? passed.length : 0);
});
measureForObservers("ResizeObserver", measureSize, (_observer, { contentRect }) => {
  return `${Math.round(contentRect.width)}x${Math.round(contentRect.height)}`;
});
