// Messages to the hooks in the page's main world; page/channel.js is the other end.

import { platform } from "../../platform/content.js";
import { TO_HOOKS_EVENT } from "../../shared/hook-events.js";
import { config } from "./config.js";

/** @import { DataArgument, ToHooks } from "../../shared/hook-messages.js" */

/** Synchronous. @template {keyof ToHooks} Type @param {Type} type @param {DataArgument<ToHooks[Type]>} data */
export function tellPage(type, ...data) {
  window.dispatchEvent(new CustomEvent(TO_HOOKS_EVENT, { detail: platform.cloneIntoPage({ type, data: data[0] }) }));
}

export function shareEmulation() {
  tellPage("emulation", config.emulation ?? {});
}
