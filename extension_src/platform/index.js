// Everything in which the browsers differ is behind this interface; the rest asks for a capability.

import { chromePlatform } from "./chrome/index.js";
import { firefoxPlatform } from "./firefox/index.js";

/**
 * @typedef {import("../background/call.js").TabCall} TabCall
 * @typedef {import("../background/tabs.js").Tab} Tab
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{clip?: Box, scale: number, ratio: number, format: "jpeg" | "png", quality: number}} Shot
 *   `clip` is in CSS pixels of the document, and the viewport without it; `ratio` is the page's devicePixelRatio.
 * @typedef {{width?: number, height?: number, deviceScaleFactor?: number, mobile?: boolean, userAgent?: string,
 *   latitude?: number, longitude?: number, colorScheme?: string, timezone?: string, offline?: boolean,
 *   latencyMs?: number, downloadKbps?: number}} Emulation
 * @typedef {import("../background/capture/network.js").Exchange} Exchange
 *
 * @typedef {object} Platform
 * @property {"chrome" | "firefox"} family
 * @property {string[]} capabilities
 * @property {() => Promise<{name: string, version: string}>} identify
 * @property {() => void} start Registers listeners; runs before the first await.
 * @property {(call: TabCall) => Promise<void>} prepare Gets an owned tab ready for a command.
 * @property {(tab: Tab) => string | undefined} whyNoDebugger Undefined while the debugger is attached.
 * @property {(tab: Tab, method: string, params?: object, sessionId?: string) => Promise<any>} cdp
 * @property {(call: TabCall, frameId: number, source: string, handle?: string) => Promise<any>} runInPage
 *   Calls the function `source` in the main world, with the element that the content script holds as `handle`.
 * @property {(call: TabCall, handle: string) => Promise<{backendNodeId: number, sessionId?: string} | undefined>} debuggerNode
 *   The debugger's name for the element that the content script holds as `handle`.
 * @property {(call: TabCall, shot: Shot) => Promise<string>} capture Base64.
 * @property {(call: TabCall, delta: 1 | -1) => Promise<boolean>} traverse False when there is known to be no such entry.
 * @property {(error: string) => boolean} isAbort Whether a navigation's error says only that it was given up.
 * @property {(call: TabCall, url: string) => Promise<void>} afterWaking Sees a reloaded, discarded tab to its page.
 * @property {(call: TabCall, remedy: string) => Promise<void>} requireDebugger Attaches it, or throws `unsupported`.
 * @property {(tab: Tab) => Promise<void>} detachDebugger
 * @property {(call: TabCall, emulation: Emulation | undefined) => Promise<void>} emulate Also sets `tab.memo.emulation`.
 * @property {(tabId: number) => Promise<string | undefined>} cookieStoreOf
 * @property {object} everyCookie What a query needs so that it leaves no kind of cookie out.
 * @property {(tab: Tab, exchange: Exchange, requestId: string, status: number, headers: [string, string][]) => void} [copyResponse]
 *   Keeps the start of a body, from a blocking `onHeadersReceived`.
 */

/** @type {Platform} */
export const platform = location.protocol === "moz-extension:" ? firefoxPlatform() : chromePlatform();
