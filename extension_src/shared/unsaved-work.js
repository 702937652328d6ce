/** @param {string[]} fields Each a role and a quoted name. */
export function describeUnsavedWork(fields) {
  const where = fields.length ? ` in ${fields.join(", ")}` : "";
  return `the page warns of unsaved work${where}, which may be the user's.`;
}
