import assert from "node:assert/strict";
import { test } from "node:test";
import { VideoFrames } from "../../../extension_src/background/capture/video-frames.js";

/** @param {VideoFrames} frames @param {number} endedAt */
function all(frames, endedAt) {
  const read = [];
  while (read.length < frames.count) read.push(...frames.piece(read.length, endedAt));
  return read;
}

test("a still page is one frame, which lasts until the next", () => {
  const frames = new VideoFrames();
  for (const [index, data] of ["a", "a", "a", "b"].entries()) frames.add(data, index * 100, index === 1);
  assert.deepEqual(all(frames, 350), [
    { data: "a", ms: 300, isStep: true },
    { data: "b", ms: 50, isStep: false },
  ]);
});

test("a long video is thinned, and keeps its length and its steps", () => {
  const frames = new VideoFrames();
  for (let index = 0; index < 6000; index++) frames.add(String(index), index * 100, index % 100 === 7);
  const read = all(frames, 600_000);
  assert.ok(read.length <= 1200 && read.length > 500);
  assert.equal(read.filter((frame) => frame.isStep).length, 60);
  assert.equal(
    read.reduce((sum, { ms }) => sum + ms, 0),
    600_000,
  );
});

test("large frames stay within the memory, even if each is a step", () => {
  const frames = new VideoFrames();
  const large = "x".repeat(1024 * 1024);
  for (let index = 0; index < 200; index++) frames.add(index + large, index, true);
  assert.ok(frames.count <= 64);
  assert.ok(frames.piece(0, 200).length <= 4);
  assert.ok(all(frames, 200).at(-1)?.data.startsWith("199"));
});
