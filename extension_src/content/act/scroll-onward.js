// The steps of a scroll with `until`.

import { noteArrival } from "../core/action.js";
import { Descend } from "../core/errors.js";
import { isFrameElement } from "../dom/frames.js";
import { listGrows, listScroller, scrollList, viewLength } from "../input/list-scrolling.js";
import { mainScroller } from "../input/scrolling.js";
import { beginAction } from "./action.js";
import { waitForActionable } from "./actionability.js";
import { scrollReport } from "./scroll.js";

/** @import { PageCall } from "../core/call.js" */
/** @import { ListPosition, ScrollOnwardArgs } from "../../shared/protocol.js" */

/** @type {{list: Element, box: Element} | undefined} Kept, as a row that was the target goes as the list moves. */
let scrolling;

/** With a target it only finds the list. @param {ScrollOnwardArgs} args @param {PageCall} call @returns {Promise<ListPosition>} */
export async function scrollOnward({ target, motion, growMs }, call) {
  const { direction } = motion;
  if (target) {
    const list = target.page
      ? mainScroller(direction)
      : (await waitForActionable(target, { enabled: false }, call)).element;
    if (isFrameElement(list)) throw new Descend(list, { page: true });
    beginAction(call);
    scrolling = { list, box: listScroller(list, direction) };
    return { moved: false, line: "" };
  }
  const { list, box } = /** @type {NonNullable<typeof scrolling>} */ (scrolling);
  noteArrival(call);
  const pixels = motion.pixels ?? Math.round(motion.pages * viewLength(list, box, direction));
  const moved = (await scrollList(list, box, direction, pixels)) || (await listGrows(box, direction, growMs));
  return { moved, line: scrollReport(box, direction) };
}
