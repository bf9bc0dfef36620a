// Answers one request for each line of JSON on standard input, with one line of JSON.
const readline = require("node:readline");
const { QueryEngine } = require("@comunica/query-sparql-rdfjs-lite");
const N3 = require("n3");

// Comunica makes an error for each type error and each actor that declines; traces cost the most.
Error.stackTraceLimit = 0;

const engine = new QueryEngine();

function termAsJson(term) {
  if (term.termType === "Quad") {
    const parts = ["subject", "predicate", "object"].map((part) => [part, termAsJson(term[part])]);
    return { type: "triple", value: Object.fromEntries(parts) };
  }
  if (term.termType !== "Literal")
    return { type: term.termType === "BlankNode" ? "bnode" : "uri", value: term.value };
  const qualifiers = term.language
    ? { "xml:lang": term.language, "its:dir": term.direction || undefined }
    : { datatype: term.datatype.value };
  return { type: "literal", value: term.value, ...qualifiers };
}

function asNQuads(quads) {
  return new N3.Writer({ format: "N-Quads" }).quadsToString(quads);
}

async function answer({ role, text, trig }) {
  const store = new N3.Store(new N3.Parser({ blankNodePrefix: "" }).parse(trig));
  const context = { sources: [store] };
  if (role === "update") {
    await engine.queryVoid(text, context);
    return asNQuads([...store]);
  }
  if (role === "construct") return asNQuads(await (await engine.queryQuads(text, context)).toArray());
  if (role === "ask")
    return JSON.stringify({ head: {}, boolean: await engine.queryBoolean(text, context) });
  const solutions = await (await engine.queryBindings(text, context)).toArray();
  const bindings = solutions.map((solution) =>
    Object.fromEntries([...solution].map(([variable, term]) => [variable.value, termAsJson(term)])),
  );
  const vars = [...new Set(bindings.flatMap(Object.keys))];
  return JSON.stringify({ head: { vars }, results: { bindings } });
}

// Some of Comunica's errors escape its promises, some of its streams stall with nothing left to
// do, and some run for ever. The limit is on processor time, so that a busy machine changes nothing.
function settled(request) {
  return new Promise((resolve) => {
    const start = process.cpuUsage();
    const finish = (reply) => {
      clearInterval(watch);
      process.stdin.ref();
      resolve(reply);
    };
    const fail = (error) => finish({ error: error.message });
    const watch = setInterval(() => {
      if (process.cpuUsage(start).user > request.seconds * 1e6) fail(new Error("never ends: runs on"));
    }, 100).unref();
    process.stdin.unref();
    process.removeAllListeners("beforeExit").on("beforeExit", () => fail(new Error("never ends: stalls")));
    process.removeAllListeners("uncaughtException").on("uncaughtException", fail);
    answer(request).then((document) => finish({ document }), fail);
  });
}

(async () => {
  for await (const line of readline.createInterface({ input: process.stdin }))
    console.log(JSON.stringify(await settled(JSON.parse(line))));
})();
