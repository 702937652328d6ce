import { platform } from "../../platform/index.js";
import { perform } from "../actions/action.js";
import { answerHeldNavigation, closeDialog, holdsNavigation, presetAnswer, statusOf } from "../actions/dialogs.js";

/** @import { Command } from "../core/call.js" */

/** @type {Command<"dialogStatus">} */
export async function dialogStatus(_args, { tab }) {
  return statusOf(tab);
}

/** @type {Command<"setDialogPolicy">} */
export async function setDialogPolicy({ policy, text }, { tab }) {
  await presetAnswer(tab, "nextDialog");
  await presetAnswer(tab, "dialogPolicy", policy && { policy, text });
  return statusOf(tab);
}

/** With no dialog open, the answer is kept for the next one. @type {Command<"answerDialog">} */
export async function answerDialog({ accept, text }, call) {
  const { tab } = call;
  const { dialog } = tab;
  if (dialog?.isPersons) call.checkNoDialog();
  if (!dialog && holdsNavigation(tab)) {
    await platform.prepare(call);
    return perform(call, { resume: true }, () => {
      call.sent = true;
      return answerHeldNavigation(call, accept);
    });
  }
  if (!dialog) {
    await presetAnswer(tab, "nextDialog", { policy: accept ? "accept" : "dismiss", text });
    return null;
  }
  return perform(call, { resume: true }, async () => {
    call.sent = true;
    await closeDialog(tab, dialog, accept, text);
    await platform.prepare(call);
  });
}
