// The frames of one video, within a fixed amount of memory.

/** @import { VideoFrame } from "../../shared/protocol.js" */

const MOST_CHARS = 64 * 1024 * 1024;
// Encoding this many takes well under the minute after which MCP hosts give up.
const MOST_FRAMES = 1200;
const PIECE_CHARS = 4 * 1024 * 1024;

export class VideoFrames {
  /** @type {{data: string, at: number, isStep: boolean}[]} */ #frames = [];
  /** How many times as far apart frames are to be taken, since the earlier ones were thinned. */ spacing = 1;

  get count() {
    return this.#frames.length;
  }

  /** @param {string} data @param {number} at @param {boolean} isStep @returns {boolean} Whether it differs from the last. */
  add(data, at, isStep) {
    const last = this.#frames.at(-1);
    if (last?.data === data) {
      last.isStep ||= isStep;
      return false;
    }
    this.#frames.push({ data, at, isStep });
    while (this.count > 2 && (this.count > MOST_FRAMES || charsOf(this.#frames) > MOST_CHARS)) this.#thin();
    return true;
  }

  /** Drops every other frame between the first and the last. Steps stay while they are few. */
  #thin() {
    const inner = this.#frames.slice(1, -1);
    const others = inner.filter((frame) => !frame.isStep && frame.data);
    const dropped = new Set((others.length > inner.length / 2 ? others : inner).filter((_, index) => index % 2 === 0));
    this.#frames = this.#frames.filter((frame) => !dropped.has(frame));
    this.spacing = Math.min(this.spacing * 2, 16);
  }

  /** As many as one message should hold. @param {number} offset @param {number} endedAt @returns {VideoFrame[]} */
  piece(offset, endedAt) {
    const piece = [];
    for (let index = offset; index < this.count && charsOf(piece) < PIECE_CHARS; index++) {
      const { data, at, isStep } = this.#frames[index];
      piece.push({ data, isStep, ms: (this.#frames[index + 1]?.at ?? endedAt) - at });
    }
    return piece;
  }
}

/** @param {{data: string}[]} frames */
function charsOf(frames) {
  return frames.reduce((sum, { data }) => sum + data.length, 0);
}
