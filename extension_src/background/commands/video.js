// Films tabs. A video is its session's, and outlasts its tab until it has been read.

import { platform } from "../../platform/index.js";
import { Failure, ignore } from "../../shared/failure.js";
import { sleep, within } from "../../shared/time.js";
import { VideoFrames } from "../capture/video-frames.js";
import { NOT_FILMED, takePicture } from "../capture/video-picture.js";
import { events } from "../core/events.js";
import { sendConfig } from "../frames/injection.js";
import { checkAllFrames } from "../policy/rules.js";
import { currentIdOf } from "../tabs/tabs.js";

/** @import { StartVideoArgs, StoppedVideo } from "../../shared/protocol.js" */
/** @import { Call, Command } from "../core/call.js" */
/** @import { Tab } from "../tabs/tabs.js" */

const MOVING_MS = 100;
const STILL_MS = 500;
const LONGEST_MS = 10 * 60_000;
const KEPT_MS = 60 * 60_000;
const MOST_VIDEOS = 4;

/** @type {Set<Video>} */
const videos = new Set();

class Video {
  id = crypto.randomUUID();
  frames = new VideoFrames();
  hidden = false;
  /** @type {{at: number, by: StoppedVideo["endedBy"]} | undefined} */ ended;
  /** @type {Tab | undefined} */ tab;
  #began = Date.now();
  #changedAt = 0;
  /** @type {Promise<unknown>} Pictures are taken one at a time. */ #taking = Promise.resolve();

  /** @param {string} session @param {StartVideoArgs} options @param {boolean} follows */
  constructor(session, options, follows) {
    this.session = session;
    this.options = options;
    this.follows = follows;
  }

  /** @param {Tab | undefined} tab */
  turnTo(tab) {
    const before = this.tab;
    this.tab = tab;
    updateFilmed(before);
    updateFilmed(tab);
  }

  async run() {
    while (!this.ended) {
      const isMoving = this.tab?.isBusy || Date.now() - this.#changedAt < 2 * STILL_MS;
      await sleep(Math.max(MOVING_MS * this.frames.spacing, isMoving ? 0 : STILL_MS));
      if (Date.now() - this.#began >= LONGEST_MS) this.end("length");
      // Such a command lays the page out at another size.
      const isPictured = [...(this.tab?.calls ?? [])].some(({ tool }) => tool === "screenshot" || tool === "pdf");
      if (!isPictured) await this.take(false);
    }
  }

  /** A picture fails while the page navigates or is stuck, and the frame before then stays. @param {boolean} isStep */
  take(isStep) {
    this.#taking = this.#taking.then(() => this.#add(isStep)).catch(ignore);
    return this.#taking;
  }

  /** @param {boolean} isStep */
  async #add(isStep) {
    const { tab, session } = this;
    if (!tab || tab.closed || tab.dialog || this.ended) return;
    const data = (await takePicture(tab, session)) ?? (await takePicture(tab, session));
    if (data === undefined || this.ended) return;
    this.hidden ||= data === NOT_FILMED;
    if (this.frames.add(data, Date.now(), isStep)) this.#changedAt = Date.now();
  }

  /** @param {StoppedVideo["endedBy"]} by */
  end(by) {
    if (this.ended) return;
    this.ended = { at: Date.now(), by };
    // A picture under way would mask the fields again.
    this.#taking = this.#taking.then(() => updateFilmed(this.tab));
    setTimeout(() => videos.delete(this), KEPT_MS);
    return this.#taking;
  }
}

/** @param {Tab | undefined} tab */
function updateFilmed(tab) {
  if (!tab) return;
  tab.isFilmed = [...videos].some((video) => video.tab === tab && !video.ended);
  sendConfig(tab);
  if (!tab.isFilmed) for (const port of tab.ports.values()) port.send("maskSecretFields", { masked: false });
}

/** @param {string} session */
function videosOf(session) {
  return [...videos].filter((video) => video.session === session);
}

/** @param {Tab} tab */
function endVideosIn(tab) {
  for (const video of videos) {
    if (video.tab !== tab) continue;
    if (video.follows) video.turnTo(undefined);
    else video.end("tab");
  }
}

events.on("released", endVideosIn);
events.on("removed", endVideosIn);

/** @param {string} session */
export function forgetVideos(session) {
  for (const video of videosOf(session)) {
    video.end("stop");
    videos.delete(video);
  }
}

/** After a command: however fast the next one comes, its videos show what it did. @param {Call} call */
export function filmStep(call) {
  const { tab } = call;
  if (!videos.size || !tab || tab.owner !== call.session || !call.actsOnPage) return undefined;
  const running = videosOf(call.session).filter((video) => !video.ended && (video.follows || video.tab === tab));
  for (const video of running) if (video.tab !== tab) video.turnTo(tab);
  return within((call.deadline - Date.now()) / 2, Promise.all(running.map((video) => video.take(true))));
}

/** @type {Command<"startVideo">} */
export async function startVideo(options, call) {
  const { tab, session } = /** @type {Call} */ (call);
  if (tab) {
    await checkAllFrames(tab, session);
    if (!platform.isRendered(tab)) {
      throw new Failure("unsupported", "the browser does not draw a tab that it had unloaded. Use `focus` first.");
    }
    if (platform.capabilities.includes("debugger"))
      await platform.requireDebugger(call, "Take a `screenshot` instead.");
  }
  if (videosOf(session).some((video) => (tab ? !video.follows && video.tab === tab : video.follows))) {
    throw new Failure("busy", "this tab has a video that is not saved yet. Use video stop first.");
  }
  if (videos.size >= MOST_VIDEOS) {
    throw new Failure("busy", `this browser holds ${MOST_VIDEOS} videos that are not saved. Use video stop on one.`);
  }
  const video = new Video(session, options, !tab);
  videos.add(video);
  video.turnTo(tab);
  video.run();
  await call.race(video.take(true));
}

/** @type {Command<"stopVideo">} */
export async function stopVideo({ tabId, orOnly }, call) {
  const own = videosOf(call.session);
  const ofTab = own.find(({ tab, follows }) => !follows && tab?.id === currentIdOf(tabId ?? -1));
  const video = ofTab ?? (orOnly && own.length === 1 ? own[0] : own.find(({ follows }) => orOnly && follows));
  if (!video) {
    const filmed = own.flatMap(({ tab }) => tab?.id ?? []).join(", ");
    const remedy = filmed
      ? `Pass one of these as \`tabId\`: ${filmed}.`
      : "Use video start first. A video does not outlast a restart of the extension.";
    throw new Failure("invalid_argument", `this tab is not being filmed. ${remedy}`);
  }
  await call.race(video.take(true));
  await video.end("stop");
  const { id, frames, hidden, ended, options } = video;
  return { ...options, video: id, frames: frames.count, hidden, endedBy: ended?.by ?? "stop" };
}

/** @type {Command<"readVideo">} */
export async function readVideo({ video: id, offset }, call) {
  const video = videosOf(call.session).find((one) => one.id === id);
  if (!video?.ended) throw new Failure("not_found", "this session has no such video, or no longer. Film it again.");
  if (offset >= video.frames.count) videos.delete(video);
  return video.frames.piece(offset, video.ended.at);
}
