// Has the frames of a named secret's sites keep it out of what they show; see content/dom/concealment.js.

import { failedWith } from "../../shared/failure.js";
import { events } from "../core/events.js";
import { callFrame } from "../frames/frames.js";
import { framesOf } from "../frames/tree.js";
import { hasUsedNamedSecrets, keepNamedSecret, valuesFor } from "../policy/named-secrets.js";
import { knownTabs } from "../tabs/tabs.js";

/** @import { NamedSecret } from "../../shared/protocol.js" */
/** @import { TabCall } from "../core/call.js" */
/** @import { FramePort } from "../frames/port.js" */

/** Call before a secret is used. @param {NamedSecret} secret */
export async function conceal(secret) {
  await keepNamedSecret(secret);
  for (const tab of knownTabs()) tab.ports.forEach(concealIn);
}

/** Before a picture of the tab, which shows frames that no command has reached. @param {TabCall} call */
export async function concealInAllFrames(call) {
  if (!hasUsedNamedSecrets()) return;
  const frames = await framesOf(call.tab);
  if (!frames.some(({ url }) => valuesFor(url).length)) return;
  for (const { frameId, url, errorOccurred } of frames) {
    if (errorOccurred || (/^https?:/.test(url) && !valuesFor(url).length)) continue;
    // Only its port tells the origin of a blank frame; connecting sends it its secrets.
    const concealing = callFrame(call, frameId, "concealSecrets", { values: [] }, { refs: false });
    await concealing.catch((error) => {
      // The PDF viewer has no page to change.
      if (valuesFor(url).length && !failedWith(error, "restricted_page")) throw error;
    });
  }
}

/** @param {FramePort | undefined} port */
function concealIn(port) {
  const values = valuesFor(port?.origin ?? "");
  if (values.length) port?.send("concealSecrets", { values });
}

events.on("frameConnected", (tab, frameId) => concealIn(tab.ports.get(frameId)));
