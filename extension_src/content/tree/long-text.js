// Keeps a run of text within the length of one line.

const LONGEST_TEXT_LINE = 1500;

/** Splits a long text after a line break or a space. @param {string} text */
export function textPieces(text) {
  const pieces = [];
  let start = 0;
  while (text.length - start > LONGEST_TEXT_LINE) {
    const head = text.slice(start, start + LONGEST_TEXT_LINE).replace(/[\ud800-\udbff]$/, "");
    const gap = [head.lastIndexOf("\n"), head.lastIndexOf(" ")].find((index) => index > LONGEST_TEXT_LINE / 2);
    pieces.push(head.slice(0, gap));
    start += gap === undefined ? head.length : gap + 1;
  }
  pieces.push(text.slice(start));
  return pieces;
}
