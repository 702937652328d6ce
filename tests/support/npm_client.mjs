// Runs tool calls through the npm SDK's MCP client. Arguments: the server's command and the calls, as JSON.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [[command, ...args], calls] = process.argv.slice(2).map((text) => JSON.parse(text));
const client = new Client({ name: "npm-sdk", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
await client.listTools();
const results = [];
for (const [name, input] of calls) results.push(await client.callTool({ name: `browser_${name}`, arguments: input }));
await client.close();
console.log(JSON.stringify(results));
