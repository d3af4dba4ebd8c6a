// What the scripts here share with node_servers.py.
const fs = require("node:fs");
const { createRequire } = require("node:module");

exports.settings = JSON.parse(process.argv[2]);
exports.resolve = createRequire(`${exports.settings.modules}/`).resolve;
exports.ready = () => fs.writeFileSync("records.jsonl", "");
exports.record = (entry) => fs.appendFileSync("records.jsonl", `${JSON.stringify(entry)}\n`);
