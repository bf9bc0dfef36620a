// Comunica, over an N3 store in memory.
const fs = require("node:fs");
const readline = require("node:readline");
const { QueryEngine } = require("@comunica/query-sparql-rdfjs-lite");
const { version } = require("@comunica/query-sparql-rdfjs-lite/package.json");
const { Parser, Store } = require("n3");

const engine = new QueryEngine();
const store = new Store();

function seconds(cpu) {
  const { user, system } = process.cpuUsage();
  return cpu ? (user + system) / 1e6 : performance.now() / 1e3;
}

function describe(term) {
  return term.termType === "Literal"
    ? { type: "literal", value: term.value, datatype: term.datatype.value }
    : { type: "uri", value: term.value };
}

// This build of Comunica has no writers of its own.
async function ask(text) {
  const result = await engine.query(text, { sources: [store] });
  const rows = await (await result.execute()).toArray();
  const vars = (await result.metadata()).variables.map((variable) => variable.value);
  const bindings = rows.map((row) =>
    Object.fromEntries([...row].map(([variable, term]) => [variable.value, describe(term)])),
  );
  return JSON.stringify({ head: { vars }, results: { bindings } });
}

async function reply(request) {
  const started = seconds(request.cpu);
  const answers = [];
  if (request.load) {
    store.addQuads(new Parser().parse(fs.readFileSync(`${request.load[0]}/graph.nt`, "utf8")));
  }
  for (const [text] of request.calls ?? []) answers.push(await ask(text));
  return { seconds: seconds(request.cpu) - started, version, answers: request.answer ? answers : [] };
}

async function main() {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const fields = await reply(JSON.parse(line)).catch((error) => ({ error: String(error) }));
    console.log(JSON.stringify(fields));
  }
}

main();
