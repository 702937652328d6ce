// Gives each OpenCode conversation a browser session of its own, over one MCP server.

import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { rename, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

/**
 * @typedef {{command: string[], environment: Record<string, string>, releaseOnIdle: boolean, compactTools: boolean}} Options
 * @typedef {{type?: string, url?: string, command?: string[], environment?: Record<string, string>}} Server
 * @typedef {{permission?: string | Record<string, unknown>, tools?: Record<string, boolean>}} Rules
 * @typedef {Rules & {mcp?: Record<string, Server>, agent?: Record<string, Rules>, skills?: {paths?: string[]}}} Config
 * @typedef {{type: string, properties: {sessionID?: string, info?: {id: string}}}} HostEvent
 */

const SERVER_NAME = "browser-bridge";
const SKILL_FOLDER = fileURLToPath(new URL("skill", import.meta.url));
const RELEASE_WAIT_MS = 15_000;

/** Whether the entry starts this product, or only holds settings (such as `enabled`) for it. @param {Server} server */
function isOurs({ url, command }) {
  if (!command) return !url;
  return command.includes("mcp") && command.some((word) => /(^|[\\/])(browser-bridge(\.exe)?|mcp_client)$/.test(word));
}

/** @param {Record<string, Server>} servers */
function serverName(servers) {
  let name = SERVER_NAME;
  for (let count = 2; servers[name] && !isOurs(servers[name]); count++) name = `${SERVER_NAME}-${count}`;
  return name;
}

/**
 * Whether a permission pattern may tell one of our tools from another. `dispatch` would bypass such a rule.
 * @param {string} pattern
 * @param {string} prefix
 */
function matchesOnlySomeTools(pattern, prefix) {
  if (pattern === `${prefix}dispatch` || pattern === `${prefix}help`) return false;
  const [start] = pattern.split(/[*?]/);
  if (start.length > prefix.length) return start.startsWith(prefix);
  return prefix.startsWith(start) && !/^\**$/.test(pattern.slice(start.length));
}

/** @param {Config} config @param {string} prefix */
function hasRulesForActions(config, prefix) {
  return [config, ...Object.values(config.agent ?? {})]
    .flatMap(({ permission, tools }) => Object.keys({ ...(typeof permission === "object" && permission), ...tools }))
    .some((pattern) => matchesOnlySomeTools(pattern, prefix));
}

/**
 * A plugin cannot call an MCP server, so it leaves a file in the server's inbox, which the server removes when done.
 * @param {string} inbox
 * @param {{conversation: string, deleted: boolean}} request
 */
async function askToRelease(inbox, request) {
  const draft = join(inbox, randomUUID());
  const file = `${draft}.json`;
  await writeFile(draft, JSON.stringify(request));
  await rename(draft, file);
  for (const end = Date.now() + RELEASE_WAIT_MS; existsSync(file) && Date.now() < end; ) await sleep(25);
}

/** @param {Options} options */
export function createPlugin(options) {
  return async () => {
    const inbox = join(tmpdir(), `browser-bridge-${randomUUID()}`);
    /** The conversations that have used the browser, each with its latest release. @type {Map<string, Promise<void>>} */
    const conversations = new Map();
    let prefix = `${SERVER_NAME}_browser_`;

    /** @param {string | undefined} conversation @param {boolean} deleted */
    function release(conversation, deleted) {
      if (!conversation || !conversations.has(conversation)) return;
      // Without an inbox the server has ended, and its sessions with it.
      const released = askToRelease(inbox, { conversation, deleted }).catch(() => {});
      if (deleted) conversations.delete(conversation);
      else conversations.set(conversation, released);
    }

    return {
      /** @param {Config} config */
      async config(config) {
        config.mcp ??= {};
        const name = serverName(config.mcp);
        prefix = `${name}_browser_`;
        const theirs = config.mcp[name] ?? {};
        const compact = options.compactTools && !hasRulesForActions(config, prefix);
        const tools = options.compactTools ? ["--tools", compact ? "compact" : "full"] : [];
        config.mcp[name] = {
          ...theirs,
          type: "local",
          command: [...(theirs.command ?? options.command), ...tools, "--conversations"],
          environment: { ...options.environment, ...theirs.environment, BROWSER_BRIDGE_INBOX: inbox },
        };
        config.skills = { ...config.skills, paths: [...new Set([...(config.skills?.paths ?? []), SKILL_FOLDER])] };
      },

      /** @param {{tool: string, sessionID: string}} call @param {{args: Record<string, unknown>}} output */
      async "tool.execute.before"({ tool, sessionID }, { args }) {
        if (!tool.startsWith(prefix)) return;
        // Overwritten always, so that a model cannot name another conversation.
        args._conversation = sessionID;
        if (!conversations.has(sessionID)) conversations.set(sessionID, Promise.resolve());
        // The last turn's release must not take a tab that this turn opens.
        await conversations.get(sessionID);
      },

      /**
       * OpenCode records the argument with the call. The model would pay for it in every request, and imitate it.
       * @param {unknown} _input
       * @param {{messages: {parts: {tool?: string, state?: {input?: Record<string, unknown>}}[]}[]}} output
       */
      async "experimental.chat.messages.transform"(_input, { messages }) {
        for (const part of messages.flatMap(({ parts }) => parts)) {
          if (part.tool?.startsWith(prefix)) delete part.state?.input?._conversation;
        }
      },

      /** @param {{event: HostEvent}} input */
      async event({ event }) {
        if (event.type === "session.deleted") release(event.properties.info?.id, true);
        if (event.type === "session.idle" && options.releaseOnIdle) release(event.properties.sessionID, false);
      },
    };
  };
}
