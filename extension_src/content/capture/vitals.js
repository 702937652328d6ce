// The page's load and responsiveness, from the entries that the browser has kept.

/** @import { Vitals } from "../../shared/protocol.js" */

const SLOWEST_RESOURCES = 5;
const VITAL_ENTRIES = { fcp: "paint", lcp: "largest-contentful-paint", cls: "layout-shift", longTasks: "longtask" };

/** @typedef {PerformanceEntry & {value: number, hadRecentInput: boolean}} LayoutShift */

/** @param {string} type */
function bufferedEntries(type) {
  if (!PerformanceObserver.supportedEntryTypes.includes(type)) return [];
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return [...entries];
}

/** The worst burst of shifts: each within a second of the last, and five seconds of the first. */
function layoutShiftScore() {
  let [worst, sum, first, last] = [0, 0, 0, Number.NEGATIVE_INFINITY];
  for (const { startTime, value, hadRecentInput } of /** @type {LayoutShift[]} */ (bufferedEntries("layout-shift"))) {
    if (hadRecentInput) continue;
    if (startTime - last > 1000 || startTime - first > 5000) [sum, first] = [0, startTime];
    [sum, last] = [sum + value, startTime];
    worst = Math.max(worst, sum);
  }
  return worst;
}

/** @returns {Vitals} */
export function vitals() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const resources = [...performance.getEntriesByType("resource")];
  const tasks = bufferedEntries("longtask").map((task) => task.duration);
  const fcp = bufferedEntries("paint").find((paint) => paint.name === "first-contentful-paint")?.startTime;
  const visibilityChanges = bufferedEntries("visibility-state");
  // Without a record of visibility, a first paint long after the load tells that the tab was hidden until then.
  const wasHidden = visibilityChanges.length
    ? visibilityChanges.some(
        ({ name, startTime }) => name === "hidden" && startTime <= (fcp ?? Number.POSITIVE_INFINITY),
      )
    : document.hidden || (fcp ?? 0) > (navigation?.loadEventEnd || Number.POSITIVE_INFINITY) + 1000;
  return {
    ttfb: navigation?.responseStart,
    domContentLoaded: navigation?.domContentLoadedEventEnd || undefined,
    load: navigation?.loadEventEnd || undefined,
    fcp,
    lcp: bufferedEntries("largest-contentful-paint").at(-1)?.startTime,
    cls: layoutShiftScore(),
    longTasks: { count: tasks.length, ms: tasks.reduce((sum, ms) => sum + ms, 0), longest: Math.max(0, ...tasks) },
    resources: resources.length,
    slowest: resources
      .sort((a, b) => b.duration - a.duration)
      .slice(0, SLOWEST_RESOURCES)
      .map(({ name, duration }) => ({ url: name, ms: duration })),
    unmeasured: Object.entries(VITAL_ENTRIES)
      .filter(([, type]) => !PerformanceObserver.supportedEntryTypes.includes(type))
      .map(([key]) => key),
    hidden: wasHidden,
  };
}
