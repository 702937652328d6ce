import { platform } from "../../platform/index.js";
import { perform } from "../action.js";
import { answerDialog, dialogStatus, presetAnswer } from "../dialogs.js";

/** @type {import("../call.js").Commands} */
export const commands = {
  dialogStatus: (_args, { tab }) => dialogStatus(tab),

  async setDialogPolicy({ policy, text }, { tab }) {
    await presetAnswer(tab, "nextDialog");
    await presetAnswer(tab, "dialogPolicy", policy && { policy, text });
    return dialogStatus(tab);
  },

  /** With no dialog open, the answer is kept for the next one. */
  async answerDialog({ accept, text }, call) {
    const { tab } = call;
    const { dialog } = tab;
    if (!dialog) {
      await presetAnswer(tab, "nextDialog", { policy: accept ? "accept" : "dismiss", text });
      return null;
    }
    return perform(call, { resume: true }, async () => {
      call.sent = true;
      await answerDialog(tab, dialog, accept, text);
      await platform.prepare(call);
    });
  },
};

/** @type {Record<string, import("../traits.js").Traits>} */
export const traits = { dialogStatus: { needsNoPage: true }, answerDialog: { needsNoPage: true } };
