// What is stored of a tab, so that it outlives the background. Released versions have written this shape, so a name
// in it cannot change, even where the tab's own field is called otherwise.

/** @import { Tab } from "./tabs.js" */

/** @typedef {ReturnType<typeof toRecord>} TabRecord */

/** @param {Tab} tab */
export function toRecord(tab) {
  const { id, formerIds, owner, label, opened, takenFrom, mark, groupId } = tab;
  const { usedAt, activeAt, lastAction, refCeiling, dialog, opener, dialogPolicy, nextDialog, trace, streams } = tab;
  const human = { request: tab.humanRequest, lastAnswer: tab.lastHumanAnswer, refusalToldAt: tab.declineReportedAt };
  const memo = { opener, dialogPolicy, nextDialog, trace, streams, ...human, ...tab.platformState };
  const ownership = { id, formerIds, owner, label, opened, takenFrom, mark, groupId };
  const use = tab.usedByPerson && { usedByPerson: tab.usedByPerson };
  const mocks = tab.hasMocks && { hasMocks: tab.hasMocks };
  return {
    ...ownership,
    usedAt,
    activeAt,
    lastAction,
    refCeiling,
    witness: tab.timeOrigin,
    dialog,
    memo,
    ...use,
    ...mocks,
  };
}

/** The tab's fields. @param {TabRecord} record @returns {Partial<Tab>} */
export function fromRecord({ witness, memo, ...fields }) {
  const { opener, dialogPolicy, nextDialog, trace, streams, request, lastAnswer, refusalToldAt, ...platformState } =
    memo;
  const human = { humanRequest: request, lastHumanAnswer: lastAnswer, declineReportedAt: refusalToldAt };
  return { ...fields, timeOrigin: witness, opener, dialogPolicy, nextDialog, trace, streams, ...human, platformState };
}
