// The document's own loading and history.

operations.reachLoadState = async ({ state, lenient }, call) => {
  const event = state === "load" ? "load" : "DOMContentLoaded";
  const [timing] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  // "interactive" comes before deferred scripts have run.
  const parsed = () => document.readyState === "interactive" && (!timing || timing.domContentLoadedEventEnd > 0);
  if (document.readyState === "complete" || (state !== "load" && parsed())) return true;
  const listening = new AbortController();
  const reached = await new Promise((resolve) => {
    const options = { signal: listening.signal };
    (state === "load" ? window : document).addEventListener(event, () => resolve(true), options);
    // A load that is stopped fires neither event.
    document.addEventListener("readystatechange", () => document.readyState === "complete" && resolve(true), options);
    // Leave time to read what has arrived.
    const limit = lenient ? Math.min(call.patience, call.deadline - 300) : call.deadline - 150;
    sleep(limit - Date.now()).then(() => resolve(false));
  });
  listening.abort();
  if (reached) await nextTask();
  if (reached || lenient) return reached;
  throw new Failure(
    "timeout",
    `the page has not reached ${state}; it is ${document.readyState}. It can be read as it is.`,
  );
};

operations.responseStatus = () =>
  /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType("navigation")[0])
    ?.responseStatus;
operations.stopLoading = () => window.stop();
operations.traverseHistory = ({ delta }) => history.go(delta);
