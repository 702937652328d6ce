// The elements among which a routine looks for a step's target.

import { CONTROL_ROLES } from "../aria/roles.js";
import { cachedPerRead, withReadCache } from "../core/read-cache.js";
import { flatClosest, flatContains, flatPath } from "../dom/flat-tree.js";
import { labelsOf } from "../dom/labels.js";
import { isOurs } from "../dom/own-nodes.js";
import { elementsUnder } from "../dom/query.js";
import { refOf } from "../dom/refs.js";
import { childNodesOf, isTextNode, safeDom } from "../dom/safe-dom.js";
import { isVisible, openModal, UNRENDERED_TAGS } from "../dom/visibility.js";
import { findAll } from "../locator/find.js";
import { buttonAround, fingerprintName, fingerprintOf, fingerprintRole } from "../locator/fingerprint.js";
import { holdersFor } from "../locator/within.js";

/** @import { CandidateQuery, Candidates, CandidatesArgs } from "../../shared/protocol.js" */

const MOST_CANDIDATES = 400;
// With more than this, it is quicker to look for the texts first.
const FEW = 20;

/** A file input is often hidden, and a checkbox drawn by its label. @param {Element} element */
function isOffered(element) {
  if (isVisible(element) || safeDom.matches(element, "input[type=file]")) return true;
  if (!safeDom.matches(element, "input, select, textarea")) return false;
  return safeDom.rendered(element) || labelsOf(element).some(isVisible);
}

/** @param {Element} element */
function isControlOrText(element) {
  if (CONTROL_ROLES.has(fingerprintRole(element))) return true;
  const hasText = childNodesOf(element).some((child) => isTextNode(child) && child.data.trim());
  return hasText && buttonAround(element) === element && getComputedStyle(element).cursor === "pointer";
}

/** For each element that shows the text, those that are nearest to it. @param {Element[]} elements @param {string} text */
function nearText(elements, text) {
  const occupied = new Set(elements.flatMap(flatPath));
  const containers = holdersFor(text).map(({ element }) => flatPath(element).find((around) => occupied.has(around)));
  const nearest = new Set(containers);
  return elements.filter((element) => flatPath(element).some((around) => nearest.has(around)));
}

/** @param {CandidateQuery} query @param {Element} element */
function isWanted({ role, tag, className, words = [] }, element) {
  const ownTag = safeDom.tag(element);
  if (UNRENDERED_TAGS.has(ownTag)) return false;
  if (!role) return isControlOrText(element);
  const hasClass = className && ownTag === tag && safeDom.attribute(element, "class")?.split(/\s+/).includes(className);
  if (role === "generic" && ((tag && ownTag !== tag) || (className && !hasClass && !words.length))) return false;
  const ownRole = fingerprintRole(element);
  if (ownRole !== role && !(hasClass && [role, ownRole].includes("generic"))) return false;
  const name = words.length ? fingerprintName(element, ownRole).toLowerCase() : "";
  return words.every((word) => name.includes(word.toLowerCase()));
}

// The queries for the fields of one form look at the same elements, and often find the same.
const elementsIn = cachedPerRead(elementsUnder);
const candidateOf = cachedPerRead((/** @type {Element} */ element) => ({
  ...fingerprintOf(element),
  ref: refOf(element),
}));

/** @param {CandidateQuery} query @param {ReturnType<typeof openModal>} modal @returns {Candidates} */
function answer(query, modal) {
  const isInReach = (/** @type {Element} */ element) =>
    !flatClosest(element, isOurs) && (!modal?.blocking || flatContains(modal.element, element));
  let found = query.target ? findAll(query.target) : elementsIn(document).filter((one) => isWanted(query, one));
  for (const text of query.texts ?? []) if (found.length > FEW) found = nearText(found, text);
  found = found.filter((element) => isOffered(element) && isInReach(element));
  return {
    candidates: found.slice(0, MOST_CANDIDATES).map(candidateOf),
    more: found.length > MOST_CANDIDATES,
  };
}

/** @param {CandidatesArgs} args @returns {Candidates[]} */
export function candidates({ queries }) {
  return withReadCache(() => {
    const modal = openModal();
    return queries.map((query) => answer(query, modal));
  });
}
