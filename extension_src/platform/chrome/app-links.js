// A link to another program that no hook has stopped. held-requests.js stops the redirects to one.

import { isAppLink } from "../../shared/app-links.js";
import { host } from "../host.js";
import { cdpEvents } from "./cdp.js";

export function watchAppLinks() {
  cdpEvents.on("Page.frameStartedNavigating", ({ url }, tab) => {
    if (isAppLink(url)) host.onAppLinkFollowed(tab, url);
  });
}
