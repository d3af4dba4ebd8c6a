// data.js: reads what src/report/html/ put in the page.
//
// Every exchange has a short row, which is loaded at once, and a detail, which is decoded when it
// is wanted. Both come in chunks: plain JSON at first, and gzip in base64 once the page is large.

async function chunkText(script) {
  if (script.type === "application/json") return script.textContent;
  const binary = atob(script.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  const {readable, writable} = new DecompressionStream("gzip");
  const writer = writable.getWriter();
  writer.write(bytes);
  writer.close();
  return new Response(readable).text();
}

async function decodeChunk(script) {
  return JSON.parse(await chunkText(script));
}

async function loadRows() {
  const chunks = await Promise.all([...document.querySelectorAll("script.rows")].map(decodeChunk));
  const rows = chunks.flat();
  rows.forEach((row, index) => {
    row.index = index;
    row.verdict = verdictOf(row);
  });
  return rows;
}

// One word for how an exchange went; the grid's columns and the outcome filter share these.
function verdictOf(row) {
  if (row.role === "probe" && !row.failed) return row.method || row.status ? "checked" : "skipped";
  if (row.role !== "case") return row.failed ? "failed" : "passed";
  return row.finding || (row.refused ? "refused" : "accepted");
}

// A case that was turned away or never left says nothing about its value.
function wasTried(row) {
  return row.finding !== "throttled" && row.finding !== "not-sent";
}

function toneOf(row) {
  return row.failed ? "bad" : row.finding ? "warn" : row.refused || row.role === "probe" ? "plain" : "good";
}

class Details {
  constructor() {
    this.scripts = [...document.querySelectorAll("script.details")];
    this.firsts = this.scripts.map((script) => Number(script.dataset.first));
    this.cached = {position: -1, items: null};
  }

  async get(index) {
    const position = this.firsts.findLastIndex((first) => first <= index);
    if (this.cached.position !== position) {
      this.cached = {position, items: decodeChunk(this.scripts[position])};
    }
    return (await this.cached.items)[index - this.firsts[position]];
  }

  // `lacking` maps the index of an exchange to the words that its row lacks. Yields the indexes whose
  // detail has them all, a chunk at a time. Most chunks are ruled out as text, by each word's longest
  // part that JSON writes without an escape.
  async *search(words, lacking) {
    const plainPart = (word) => word.split(/["\\<\0-\x1f]/).reduce((a, b) => (b.length > a.length ? b : a));
    const byChunk = groupRows(lacking.keys(), (index) => this.firsts.findLastIndex((first) => first <= index));
    for (const [position, indexes] of byChunk) {
      const text = await chunkText(this.scripts[position]);
      const lowered = text.toLowerCase();
      const present = new Set(words.filter((word) => lowered.includes(plainPart(word))));
      const hopeful = indexes.filter((index) => lacking.get(index).every((word) => present.has(word)));
      const items = hopeful.length ? JSON.parse(text) : [];
      yield hopeful.filter((index) => containsWords(items[index - this.firsts[position]], lacking.get(index)));
    }
  }
}

// The exchanges that built the state for the case in `row`: the latest copy of each setup step,
// or the plan's own earlier steps if nothing was copied. A run from a spec has the steps of many
// flows in one list, so there only those count that gave the target its values.
function setupOf(rows, row, isFromSpec) {
  const copies = new Map();
  const planSteps = [];
  const casePrefix = row.step.split("__fuzz_")[0] + "__fuzz_";
  for (const earlier of rows.slice(0, row.index)) {
    if (earlier.run !== row.run) continue;
    if (earlier.role === "step") planSteps.push(earlier);
    if (row.role === "case" && earlier.role === "setup" && earlier.copyFor.startsWith(casePrefix)) {
      const original = earlier.step.split("__" + earlier.copyFor)[0];
      if (copies.get(original)?.copyFor !== row.step) copies.set(original, earlier);
    }
  }
  if (copies.size) return [...copies.values()];
  const target = planSteps.findIndex((step) => step.step === (row.target || row.step));
  if (!isFromSpec) return target < 0 ? planSteps : planSteps.slice(0, target);
  const needed = new Set(planSteps[target]?.reads);
  for (const step of planSteps.slice(0, Math.max(target, 0)).reverse()) {
    if (needed.has(step.step)) step.reads?.forEach((source) => needed.add(source));
  }
  return planSteps.filter((step) => needed.has(step.step));
}

// What deep fuzzing sent around the case in `row`, such as the later steps that it followed.
function probesOf(rows, row) {
  const walk = (direction) => {
    const found = [];
    for (let i = row.index + direction; rows[i]?.copyFor === row.step; i += direction) {
      if (rows[i].role === "probe" && rows[i].method) found.push(rows[i]);
    }
    return found;
  };
  return {before: walk(-1).reverse().filter((probe) => probe.purpose !== "readback"), after: walk(1)};
}

// A row of a long run may stand for several exchanges that were alike.
function exchangeCount(rows) {
  return rows.reduce((sum, row) => sum + (row.times || 1), 0);
}

function groupRows(rows, keyOf) {
  const groups = new Map();
  for (const row of rows) {
    const key = keyOf(row);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(row);
  }
  return groups;
}
