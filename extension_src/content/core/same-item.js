// Whether an element still stands for the item that it was shown with. Pages redraw rows in place, so the same
// element may come to show another item; they also update clocks, counters and states in a row that stays what it was.
// A row is known by what tells it from the rows around it. Where that is in doubt, it counts as another.

/** @import { Description, RowContent, RowDescription } from "../dom/description.js" */

/**
 * What is read from the page only if a row has changed.
 * @typedef {object} Surroundings
 * @property {RowContent[]} others What the other rows of its list show now.
 * @property {string[]} entered What was typed into the row's own fields, the latest last.
 */

const UNIT = "(?:ms|[smhdwy]|(?:sec|second|min|minute|hr|hour|day|week|month|year)s?)";
const AMOUNT = String.raw`(?:(?:about|over|almost|less than) )?(?:\d+(?:\.\d+)? ?|(?:an?|a few) )${UNIT}\b`;
const RUNNING_TIME = new RegExp(
  String.raw`\b(?:\d+:\d\d:\d\d(?:\.\d+)?(?: ?[ap]m)?|(?:in )?(?:${AMOUNT} ?)+(?:ago)?|(?:just )?now|moments ago|yesterday|today)\b`,
  "gi",
);
const TIME_OF_DAY = /\b\d\d?:\d\d(?: ?[ap]m\b)?/gi;
const STATE = new RegExp(
  `\\b(?:${`active approved ascending available away busy cancell?ed closed completed? connected dark declined delivered
  descending disabled disconnected done draft enabled error expired failed finished healthy idle inactive less light
  loading more new off offline ok on online open out overdue paid passed paused pending processing progress queued read
  ready refunded rejected resolved running saved saving sent shipped started stopped succeeded success unpaid unread
  waiting in`.replace(/\s+/g, "|")})\\b`,
  "gi",
);
// A number that counts or measures. One that follows a plain word or a `#`, as in "Order 1041", names something.
const QUANTITY = new RegExp(
  [
    String.raw`[$€£¥] ?\d[\d.,]*`,
    String.raw`(?<![\p{L}\d#.-])(?<!\p{Lu}\p{L}* )\d[\d.,]*(?: ?[%$€£¥]| ?[kKMG]B?\b| \p{Ll}+)`,
    String.raw`(?<=\p{L} )(?:\d{1,3} \p{Ll}+s|\d+ times)\b`,
    String.raw`(?<=(?:\p{Ll}{3}s|[Cc]ount|[Ss]core|[Tt]otal|[Ss]tock|[Qq]ty):? )\d[\d.,]*`,
    String.raw`(?<=: )\d{1,3}\b`,
    String.raw`\(\d{1,3}\)`,
  ].join("|"),
  "gu",
);
const IDENTIFIER = /(?:#|No|\p{Lu}) ?\d+|\p{L} ?\d{4,}/u;
// What follows these in a name is a setting.
const SETTING_VERB = /:$|^(?:sort|sorted|switch|toggle|turn)$/i;
const SHORTEST_QUOTED_ENTRY = 3;

/** @param {string} text */
function lettersAndDigits(text) {
  return text.replace(/[^\p{L}\p{N}]+/gu, " ").trim();
}

/** Without what changes as time passes. @param {string} text */
function withoutTimeAndState(text) {
  return text.replace(RUNNING_TIME, "").replace(STATE, "");
}

/** The part of a text that can name an item; "" if there is none. @param {string} text @param {number} [column] */
function namingPart(text, column) {
  if (/^#\d+$/.test(text) || (column === 0 && /^\d{4,}$/.test(text))) return text;
  const rest = withoutTimeAndState(text.replace(RUNNING_TIME, "").replace(TIME_OF_DAY, "").replace(QUANTITY, ""));
  return /\p{L}/u.test(rest) ? lettersAndDigits(rest.replace(/#(?=\d)/g, "No")) : "";
}

/** @param {(text: string, column: number) => string} part @returns {(texts: string[]) => string[]} */
function oncePerRow(part) {
  /** @type {WeakMap<string[], string[]>} */
  const known = new WeakMap();
  return (texts) => {
    const parts = known.get(texts) ?? texts.map(part);
    known.set(texts, parts);
    return parts;
  };
}

const namingParts = oncePerRow(namingPart);
const steadyParts = oncePerRow((text) => lettersAndDigits(withoutTimeAndState(text)));

/** @param {string[]} one @param {string[]} other */
function areEqual(one, other) {
  return one.length === other.length && one.every((text, index) => text === other[index]);
}

/** As "Follow", "Unfollow" and "Following" are. @param {string} one @param {string} other */
function areFormsOfOneWord(one, other) {
  const stem = (/** @type {string} */ word) =>
    word.toLowerCase().replace(/^un(?=\p{L}{3})|(?<=\p{L}{3})(?:ing|ed|e)$/gu, "");
  const isInflected = (/** @type {string} */ word) => /^(?:un\p{L}+|\p{L}+(?:ing|ed))$/iu.test(word);
  return (isInflected(one) || isInflected(other)) && stem(one) === stem(other);
}

/** @param {string[]} parts @param {string[]} wanted */
function hasAll(parts, wanted) {
  return wanted.every((part) => !part || parts.includes(part));
}

/** The columns in which no two of the rows agree. @param {string[]} own @param {string[][]} neighbours */
function distinctColumns(own, neighbours) {
  return [...own.keys()].filter((column) => {
    const values = [own, ...neighbours].map((parts) => parts[column]).filter(Boolean);
    return own[column] && new Set(values).size === values.length;
  });
}

/** The texts as they would be if nothing had been typed into the row. @param {string[]} shown @param {string[]} now @param {string[]} entered */
function beforeEdits(shown, now, entered) {
  const bare = (/** @type {string} */ text) => lettersAndDigits(text).replaceAll(" ", "").toLowerCase();
  const entries = entered.map(bare);
  const latest = entries.at(-1) ?? "";
  return now.map((text, column) => {
    const before = shown[column] ?? text;
    const quotesEntry =
      latest.length >= SHORTEST_QUOTED_ENTRY && bare(text).includes(latest) && !bare(before).includes(latest);
    // Only a field is ever empty.
    return !text || entries.includes(bare(text)) || quotesEntry ? before : text;
  });
}

/**
 * For a row that only its buttons name. One label changes by itself when it toggles; in a list that was redrawn it
 * goes to another row, or those around it change too.
 * @param {RowDescription} shown @param {RowDescription} now @param {RowContent[]} others
 */
function keepsLabels(shown, now, others) {
  const labelsOf = (/** @type {RowContent} */ row) => namingParts(row.labels);
  const [own, before] = [labelsOf(shown), shown.neighbours.map(labelsOf)];
  const lost = distinctColumns(own, before).filter((column) => !labelsOf(now).includes(own[column]));
  return lost.every((column) => {
    if (others.some((row) => labelsOf(row).includes(own[column]))) return false;
    const gone = before.filter((labels, index) => {
      const neighbour = now.neighbours[index];
      return labels[column] && neighbour && labelsOf(neighbour)[column] !== labels[column];
    });
    return gone.length * 2 <= before.length;
  });
}

/**
 * For a row that no one column tells from the others: its words count, then its numbers, then its times and states.
 * @param {string[]} shown @param {string[]} now @param {string[][]} around What the other rows showed, and show.
 */
function keepsWhatTellsItApart(shown, now, around) {
  if (!shown.some(Boolean)) return !namingParts(now).some(Boolean);
  for (const partsOf of [namingParts, steadyParts]) {
    const parts = partsOf(shown);
    if (!hasAll(partsOf(now), parts)) return false;
    const tellsApart = parts.some(Boolean) && !around.some((texts) => hasAll(partsOf(texts), parts));
    if (tellsApart) return true;
  }
  // Rows that are alike in everything cannot be mistaken for each other.
  return (
    hasAll(now, shown) || !around.some((texts) => texts.length && !areEqual(texts, shown) && !areEqual(texts, now))
  );
}

/** @param {RowDescription} shown @param {RowDescription} now @param {() => Surroundings} surroundings */
function isSameRow(shown, now, surroundings) {
  if (shown.key !== now.key) return false;
  if (areEqual(shown.texts, now.texts) && areEqual(shown.labels, now.labels)) return true;
  const { others, entered } = surroundings();
  const holdsEntry = (/** @type {RowContent} */ row) => row.texts.includes(entered.at(-1) || "\n");
  const hasEntryMoved = !holdsEntry(now) && others.some(holdsEntry);
  const texts = beforeEdits(shown.texts, now.texts, hasEntryMoved ? [] : entered);
  const [before, after] = [namingParts(shown.texts), namingParts(texts)];
  const columns = distinctColumns(
    before,
    shown.neighbours.map((row) => namingParts(row.texts)),
  );
  const isElsewhere = (/** @type {number} */ column) =>
    others.some((row) => namingParts(row.texts)[column] === before[column]);
  const [title] = columns;
  if (title !== undefined) {
    const isKept = (/** @type {number} */ column) =>
      before.length === after.length ? after[column] === before[column] : after.includes(before[column]);
    const lost = columns.filter((column) => !isKept(column));
    // A link that is all there is in its list item may be a toggle.
    if (texts.length === 1 && before.length === 1 && areFormsOfOneWord(before[0], after[0])) return true;
    if (!isKept(title) || lost.length * 2 > columns.length) return false;
    if (lost.some((column) => IDENTIFIER.test(before[column]) || isElsewhere(column))) return false;
    if (!isElsewhere(title)) return true;
    // An edit may have sent the item to another row, and left this one with a text like the one that was typed.
    if (!namingParts(now.texts).includes(before[title])) return false;
  }
  const around = [...shown.neighbours, ...others].map((row) => row.texts);
  return keepsWhatTellsItApart(shown.texts, texts, around) && keepsLabels(shown, now, others);
}

/**
 * "Delete Bob" and "Delete Ann" do one thing to two items. "Follow Bob" and "Unfollow Bob", or "Play" and "Pause",
 * are states of one control, and "Colour: Red" shows its value.
 * @param {string} shown @param {string} now
 */
function namesAnotherItem(shown, now) {
  if (shown === now) return false;
  const [verb] = shown.split(" ");
  if (SETTING_VERB.test(verb) || !now.startsWith(`${verb} `)) return false;
  const subjects = (/** @type {string} */ name) =>
    withoutTimeAndState(name.replace(RUNNING_TIME, "").replace(TIME_OF_DAY, "").replace(QUANTITY, ""))
      .replace(verb, "")
      .match(/\S*(?:\p{Lu}|#\d|\d{4}|\w[@.]\w)\S*/gu) ?? [];
  const [before, after] = [subjects(shown), subjects(now)];
  return !hasAll(after, before) && !hasAll(before, after);
}

/**
 * @param {Description} shown @param {Description} now Of the same element.
 * @param {(index: number) => Surroundings} surroundings Of one of `now.rows`.
 */
export function isSameItem(shown, now, surroundings) {
  if (!shown.rows.every((row, index) => isSameRow(row, now.rows[index] ?? row, () => surroundings(index))))
    return false;
  if (!namesAnotherItem(shown.name, now.name)) return true;
  // The name quotes a text that was edited in the row.
  return now.rows.some((_, index) => {
    const latest = surroundings(index).entered.at(-1) ?? "";
    return latest.length >= SHORTEST_QUOTED_ENTRY && now.name.includes(latest) && !shown.name.includes(latest);
  });
}
