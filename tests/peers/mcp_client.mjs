// Run by tests/peers/mcp-client, with the program and the folder of examples.
import assert from "node:assert/strict";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as FirstClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as FirstTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, cwd] = process.argv.slice(2);
const server = { command, cwd, args: ["mcp", "--no-store"] };
const identity = { name: "runsleuth-test", version: "1" };

async function useEveryTool(client) {
  const unused = new Set((await client.listTools()).tools.map((tool) => tool.name));
  const text = async (name, args) => {
    const result = await client.callTool({ name, arguments: args });
    assert.equal(result.isError, false, result.content[0].text);
    unused.delete(name);
    return result.content[0].text;
  };
  const call = async (name, args) => JSON.parse(await text(name, args));

  const { run } = (await call("find_runs", { status: "failed", words: "memory-leak" })).runs[0];
  assert.equal((await call("diagnose", { run })).diagnoses[0].cause, "gpu-oom");
  assert.match(await text("brief", { run }), /## Root traceback[^]*out of memory/);
  const log = (await call("list_logs", { run })).logs[0];
  const [match] = (await call("search_logs", { run, text: "out of memory" })).matches;
  const read = await call("read_log", { run, file: log.handle, first_line: match.line, count: 1 });
  assert.match(read.lines[0], /out of memory/);
  const first = await call("read_log", { run, first_line: 1, count: 10 });
  assert.match((await call("read_log", { run, cursor: first.next_cursor })).lines[0], /^11\| /);
  const [metric] = (await call("list_metrics", { run, text: "loss" })).metrics;
  assert.equal((await call("read_metrics", { run, name: metric.name, points: 8 })).points.length, 8);
  assert.ok((await call("compare", { a: "pair/good", b: "pair/bad" })).differences.length > 0);
  assert.deepEqual([...unused], []);

  assert.equal((await client.callTool({ name: "brief", arguments: { run: ".." } })).isError, true);
  await assert.rejects(client.callTool({ name: "absent", arguments: {} }), { code: -32602 });
}

for (const [mode, version] of [["auto", "2026-07-28"], ["legacy", "2025-11-25"]]) {
  const client = new Client(identity, { versionNegotiation: { mode } });
  await client.connect(new StdioClientTransport(server));
  assert.equal(client.getNegotiatedProtocolVersion(), version);
  await useEveryTool(client);
  await client.close();
  console.log(`Passed: @modelcontextprotocol/client, by ${version}.`);
}

const client = new FirstClient(identity);
await client.connect(new FirstTransport(server));
await client.ping();
await useEveryTool(client);
await client.close();
console.log("Passed: @modelcontextprotocol/sdk.");
