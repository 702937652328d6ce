// The page that explains access by site, once, in a profile that is new to the extension.

import { api } from "../../platform/api.js";
import { ignore } from "../../shared/failure.js";
import { isNewProfile, readBuilt } from "../connection/profile.js";

/** Its tab is not selected: the person may be in the middle of something. The popup links to it too. */
export async function showFirstRun() {
  if (!isNewProfile() || !(await readBuilt("first-run.json")).show) return;
  await api.tabs.create({ url: api.runtime.getURL("popup/first-run.html"), active: false }).catch(ignore);
}
