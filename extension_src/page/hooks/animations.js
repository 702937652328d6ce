// An animation's `finish` event waits for the next frame, which a hidden tab draws seconds later. Pages remove a closed
// list or dialog at that event, so it is sent as soon as the animation is over, and the browser's own is held back.

import { applyFunction, listen, replace } from "../patching.js";
import { hasListened } from "./listeners.js";
import { isReallyHidden } from "./visibility.js";

replace(
  Element.prototype,
  "animate",
  (native) =>
    /** @this {Element} */
    function animate(/** @type {unknown[]} */ ...args) {
      const animation = /** @type {Animation} */ (applyFunction(native, this, args));
      if (isReallyHidden()) finishOnTime(animation);
      return animation;
    },
);

/** @param {Animation} animation Just made, so that this listener comes before the page's. */
function finishOnTime(animation) {
  let [sent, arrived] = [false, false];
  animation.addEventListener("finish", (event) => {
    if (!event.isTrusted || arrived) return;
    arrived = true;
    if (sent) event.stopImmediatePropagation();
  });
  const send = () => {
    if (arrived) return;
    sent = true;
    const init = { currentTime: Number(animation.currentTime), timelineTime: Number(animation.timeline?.currentTime) };
    animation.dispatchEvent(new AnimationPlaybackEvent("finish", init));
  };
  // The browser queues its event as it resolves this, and rejects it if the animation is cancelled.
  animation.finished.then(
    () => setTimeout(send),
    () => {},
  );
}

/**
 * The content script sends the end events of CSS animations early too. The browser calls a listener under the old
 * prefixed name only for its own events, and only where there is none under the standard name.
 * @param {AnimationEvent | TransitionEvent} event @param {string} prefixed
 * @param {new (type: string, init: any) => Event} Kind
 */
function repeatPrefixed(event, prefixed, Kind) {
  const path = event.isTrusted ? [] : event.composedPath();
  if (path.some((node) => hasListened(node, prefixed) && !hasListened(node, event.type)))
    path[0].dispatchEvent(new Kind(prefixed, event));
}

listen("animationend", (event) => repeatPrefixed(event, "webkitAnimationEnd", AnimationEvent));
listen("transitionend", (event) => repeatPrefixed(event, "webkitTransitionEnd", TransitionEvent));
