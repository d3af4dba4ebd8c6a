// Drives a server with the official MCP client, and prints what it saw as JSON.
// Usage: node official_client.mjs NPM_PREFIX CALLS_AS_JSON COMMAND [ARGUMENT...]
import { createRequire } from "node:module";

const [prefix, calls, command, ...args] = process.argv.slice(2);
const require = createRequire(`${prefix}/`);
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const client = new Client({ name: "test", version: "1" });
const errors = [];
client.onerror = (error) => errors.push(String(error));
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
await client.ping();

const seen = {
  server: client.getServerVersion(),
  ...(await client.listTools()),
  ...(await client.listResources()),
  ...(await client.listResourceTemplates()),
  ...(await client.listPrompts()),
  results: [],
  contents: [],
  errors,
};
for (const [name, values] of JSON.parse(calls)) {
  seen.results.push(await client.callTool({ name, arguments: values }));
}
for (const { uri } of seen.resources) {
  seen.contents.push(...(await client.readResource({ uri })).contents);
}
seen.prompt = await client.getPrompt({ name: "test_workflow", arguments: { description: "a sale" } });
await client.close();
console.log(JSON.stringify(seen));
