// How a command departs from the checks that all others pass. commands/index.js says which has which.

/**
 * @typedef {object} Traits
 * @property {boolean} [needsNoPage] It works when the page is stuck, crashed or discarded.
 * @property {boolean} [anyPage] It works in a tab whose page is closed to agents.
 * @property {boolean} [recoversCrash] It works in a crashed tab, and reloads it.
 * @property {boolean} [passive] It sets nothing off in the page, so it does not wait for a `request_human` to end.
 * @property {boolean} [followsLinks] It enters a read-only page, where it is refused unless its target is a link.
 * @property {boolean} [always] Neither the pause nor a site rule stops it.
 */

/** It concerns the tab, and not what the tab shows. @type {Traits} */
export const TAB_ONLY = { needsNoPage: true, anyPage: true };

/** Releasing tabs must always be possible, and so must the person's own answer. @type {Traits} */
export const ALWAYS = { ...TAB_ONLY, always: true };
