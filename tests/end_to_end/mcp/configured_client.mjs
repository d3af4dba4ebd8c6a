// Starts a server as a client's configuration says, so with only the variables that it lists, and
// runs the plan `loan`. With "cancel", a first run is pinged and cancelled once it reports progress.
// Usage: node configured_client.mjs NPM_PREFIX CONFIGURATION_AS_JSON run|cancel
import { createRequire } from "node:module";

const [prefix, configuration, scenario] = process.argv.slice(2);
const require = createRequire(`${prefix}/`);
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const client = new Client({ name: "test", version: "1" });
const seen = { errors: [] };
client.onerror = (error) => seen.errors.push(String(error));
await client.connect(new StdioClientTransport(JSON.parse(configuration)));

const call = { name: "execute_plan", arguments: { name: "loan" } };
if (scenario === "cancel") {
  const controller = new AbortController();
  const onprogress = async ({ progress }) => {
    if (progress < 2) return;
    await client.ping();
    controller.abort("enough");
  };
  seen.cancelled = await client
    .callTool(call, undefined, { signal: controller.signal, onprogress })
    .catch(String);
}
seen.text = (await client.callTool(call)).content[0].text;
await client.close();
console.log(JSON.stringify(seen));
