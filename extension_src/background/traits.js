// How a command departs from the checks that all others pass. Its module says so in `traits`.

/**
 * @typedef {object} Traits
 * @property {boolean} [needsNoPage] It works when the page is stuck, crashed or discarded.
 * @property {boolean} [anyPage] It works in a tab whose page is closed to agents.
 * @property {boolean} [revives] It is the way out of a crashed page.
 * @property {boolean} [unheld] It sets nothing off in the page, so it does not wait for a `request_human` to end.
 * @property {boolean} [always] Neither the pause nor a site rule stops it.
 */

/** It concerns the tab, and not what the tab shows. @type {Traits} */
export const ABOUT_THE_TAB = { needsNoPage: true, anyPage: true };

/** Letting go of tabs must always be possible, and so must the person's own answer. @type {Traits} */
export const ALWAYS = { ...ABOUT_THE_TAB, always: true };
