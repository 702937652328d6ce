// Closing popovers as Escape or a click elsewhere does.

import { flatPath } from "../dom/flat-tree.js";

/** The open popovers that close on Escape or a click elsewhere, outermost first. */
export function dismissablePopovers() {
  const open = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[popover]:popover-open"));
  return [...open].filter((element) => element.popover !== "manual");
}

/** @param {Element} target */
export function lightDismiss(target) {
  const path = flatPath(target);
  const open = dismissablePopovers();
  const invoked = path.flatMap((element) =>
    element instanceof HTMLButtonElement ? [element.popoverTargetElement] : [],
  );
  if (open.some((popover) => path.includes(popover) || invoked.includes(popover))) return;
  for (const popover of open.reverse()) popover.togglePopover(false);
}
