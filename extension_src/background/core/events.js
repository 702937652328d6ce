// Tells the modules above tabs/ and frames/ of a tab's life, as these cannot import them.

import { Emitter } from "../../shared/emitter.js";

/** @import { Notice, PageEvent } from "../../shared/protocol.js" */
/** @import { ConsoleEntry } from "../../shared/console.js" */
/** @import { Exchange } from "../../shared/network.js" */
/** @import { Tab } from "../tabs/tabs.js" */

/**
 * Where it says "awaited", the emitter waits for a listener's promise.
 * @typedef {object} Events
 * @property {() => unknown} changed Something that the toolbar button shows is different.
 * @property {(changedKeys: string[]) => unknown} settings
 * @property {() => unknown} access A session's limits or approvals have changed, or a tab's `personActive` has.
 * @property {() => unknown} humanRequest A `request_human` has begun or ended. Awaited.
 * @property {() => unknown} recorded The person has named a recording, which is now for the bridge.
 * @property {() => unknown} selection Another tab is selected, or another window has the focus.
 * @property {(tab: Tab) => unknown} claimed It has an owner. Awaited.
 * @property {(tab: Tab) => unknown} captureStarted A session has claimed or is observing it; any earlier log is void.
 * @property {(tab: Tab) => unknown} released It is about to be the user's again. Awaited.
 * @property {(tab: Tab) => unknown} removed
 * @property {(tab: Tab) => unknown} restored The background has restarted, and read its record.
 * @property {(tab: Tab) => unknown} replaced It has a new id.
 * @property {(tab: Tab) => unknown} openedByPage No command has prepared it yet. Awaited.
 * @property {(tab: Tab) => unknown} unresponsive It is about to be closed, and its page does not answer. Awaited.
 * @property {(tab: Tab) => unknown} idle It has had no command for a minute.
 * @property {(tab: Tab, notice: Notice) => unknown} notice
 * @property {(tab: Tab, entry: ConsoleEntry) => unknown} logged
 * @property {(tab: Tab, exchange: Exchange) => unknown} requestProgress It has begun, or may have been answered or ended.
 * @property {(event: PageEvent) => unknown} pageEvent For a script that listens. It has passed the person's rules.
 * @property {(tab: Tab, frameId: number, url: string) => unknown} committed The frame has a new document.
 * @property {(tab: Tab, frameId: number) => unknown} downloadStarted Of the URL that the frame was navigating to.
 * @property {(tab: Tab, frameId: number) => unknown} frameConnected Its content script has opened a port.
 * @property {(tab: Tab, frameId: number) => unknown} frameDisconnected
 * @property {(tab: Tab, key: string, pending: boolean) => unknown} scriptLoad As webRequest sees it begin or end.
 */

/** @type {Emitter<Events>} */
export const events = new Emitter();
