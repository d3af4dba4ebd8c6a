// One store of notes behind REST, graphql-js or grpc-js, as `protocol` says. It starts with rows of
// its own, reads IDs as carelessly as it can, and records every call with the rows that it leaves.
//
// `faults` plants the crashes, `token` makes it ask for one, and `closed` turns off reflection or
// introspection. `quirk` gives createFolder one of the manners below. Once a fuzz case has
// named a folder, `then` it is "expired", "throttled" or "dead".
const fs = require("node:fs");
const http = require("node:http");
const { settings, resolve, ready, record } = require("./common.js");

const refuse = (message) => { throw new Error(message); };

const folders = new Map(), notes = new Map();
let serial = 0;
const add = (table, row) => table.set(++serial, { ...row, id: String(serial) }).get(serial);
const find = (table, id) => table.get(parseInt(id, 10));
const page = (rows, limit) => [...rows].slice(0, limit > 0 ? limit : undefined);
for (const name of ["home", "work", "misc"]) {
  const folderId = add(folders, { name }).id;
  add(notes, { title: "old", stars: 1, folderId });
}

let jobs = 0;
const quirks = {
  none: (name) => add(folders, { name }),
  // It answers with the number of a job, which is also that of an older folder.
  job: (name) => add(folders, { name }) && { id: String(1 + 2 * (jobs++ % 3)), name: "queued" },
  // It returns the folder that has the name, and takes any short name for an older one's.
  upsert: (name) => [...folders.values()].find((row) =>
    row.name === name || name.length < 3) ?? add(folders, { name }),
  // Once the search is over, it stores a folder with a plain name and then breaks.
  broken(name) {
    const row = add(folders, { name });
    if (!isFuzzed || !/^aat[a-z0-9]{7}$/.test(name)) return row;
    note({ broke: true });
    return row.owner.notify();
  },
};

// Why a call is turned away, if it is.
let isFuzzed = false;
function barrier(authorization) {
  const fate = isFuzzed && settings.then;
  if (fate === "dead") process.exit(1);
  return fate || (settings.token && authorization !== settings.token && "expired");
}

const store = {
  createFolder: ({ name }) => quirks[settings.quirk ?? "none"](name || refuse("name is required")),
  deleteFolder({ id }) {
    for (const note of notes.values())
      if (note.folderId === find(folders, id)?.id) notes.delete(Number(note.id));
    return folders.delete(parseInt(id, 10));
  },
  createNote({ title, folderId, color }) {
    if (!title) refuse("title is required");
    if (!folderId) refuse("folder_id is required");
    const folder = find(folders, folderId) ?? refuse("folder not found");
    if (settings.faults && title.length > 200) undefined.shorten();
    if (settings.faults && typeof color === "number") null.paint();
    folder.used = true;
    return add(notes, { title, stars: 0, folderId: folder.id });
  },
  updateNote({ id, title, stars }) {
    const note = find(notes, id);
    if (note && settings.faults && stars < 0) "*".repeat(stars);
    return note && Object.assign(note, { title: title || note.title, stars: stars ?? note.stars });
  },
  deleteNote: ({ id }) => notes.delete(parseInt(id, 10)),
  purgeNotes: () => notes.clear(),
  dedupeNotes: () => notes.clear(),
};

const methods = {
  ...store,
  listFolders: () => ({ folders: [...folders.values()] }),
  getNote: ({ id }) => find(notes, id),
  listNotes: ({ limit }) => ({ notes: page(notes.values(), limit) }),
};

function serveHttp(answer, malformed) {
  http.createServer(async (request, response) => {
    const chunks = await request.toArray().catch(() => []);
    const [status, body] = await answer(request, Buffer.concat(chunks).toString())
      .catch(() => [400, malformed]);
    response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
  }).listen(settings.port, "127.0.0.1", ready);
}

function serveRest() {
  const routes = {
    "GET /folders": "listFolders", "POST /folders": "createFolder",
    "DELETE /folders/:": "deleteFolder", "GET /notes": "listNotes", "POST /notes": "createNote",
    "GET /notes/:": "getNote", "PATCH /notes/:": "updateNote", "DELETE /notes/:": "deleteNote",
    "POST /notes/purge": "purgeNotes", "POST /notes/dedupe": "dedupeNotes",
  };
  serveHttp(async (request, text) => {
    const stop = barrier(request.headers.authorization);
    if (stop) return [stop === "expired" ? 401 : 429, { message: stop }];
    const { pathname, searchParams } = new URL(request.url, "http://notes");
    const [, kind, id] = pathname.split("/");
    const call = routes[`${request.method} ${pathname}`] ?? routes[`${request.method} /${kind}/:`];
    if (!call) return [404, { message: "no such route" }];
    const fields = { ...JSON.parse(text || "{}"), limit: searchParams.get("limit"), id };
    for (const [key, type] of [["name", "string"], ["title", "string"], ["stars", "number"]])
      if (key in fields && typeof fields[key] !== type) refuse(key);
    try {
      const reply = methods[call]({ ...fields, color: undefined });
      return reply ? [200, reply] : [404, { message: "nothing there" }];
    } catch (error) {
      return [error.name === "Error" ? 400 : 500, { message: error.message }];
    } finally {
      note({ call, request: fields });
    }
  }, { message: "the request is malformed" });
}

function note(entry) {
  const rows = [...folders.values(), ...notes.values()];
  const marked = rows.filter((row) => /^aat[a-z0-9]{7}$/.test(row.name)).length;
  isFuzzed ||= entry.call === "createFolder" && !/"name":"aat/.test(JSON.stringify(entry));
  record({ ...entry, older: rows.filter((row) => row.id <= 6), rows: rows.length, marked });
}

function serveGraphql() {
  const { buildSchema, graphql } = require(resolve("graphql"));
  const schema = buildSchema(fs.readFileSync(settings.schema, "utf8"));
  const showNote = (row) => row && { ...row, folder: () => showFolder(find(folders, row.folderId)) };
  const showFolder = (row) => row && { ...row, notes({ limit }) {
    if (settings.faults && limit === 0) return null;
    return page([...notes.values()].filter((own) => own.folderId === row.id), limit).map(showNote);
  } };
  const rootValue = {
    ...store,
    folders: () => [...folders.values()].map(showFolder),
    note: ({ id }) => showNote(find(notes, id)),
    notes: ({ limit }) => page(notes.values(), limit).map(showNote),
    createNote: ({ input }) => store.createNote({ ...input, folderId: input.folder }),
  };
  async function answer(request, text) {
    if (request.url !== "/graphql") return [404, { message: "no such page" }];
    if (request.method !== "POST") return [405, { message: "use POST" }];
    if (!request.headers["content-type"]) return [200, "the page of a query editor"];
    const stop = barrier(request.headers.authorization);
    const code = stop === "expired" ? "UNAUTHENTICATED" : "RATE_LIMITED";
    if (stop) return [200, { errors: [{ message: "no", extensions: { code } }] }];
    const { query, variables } = JSON.parse(text);
    if (query === undefined) note({ query: "" });
    if (settings.closed && query.includes("__schema"))
      return [400, { errors: [{ message: "introspection is turned off" }] }];
    const result = await graphql({ schema, rootValue, source: query, variableValues: variables });
    note({ call: query.match(/result: (\w+)/)?.[1], query, variables });
    // As Apollo does, it gives one code to whatever a resolver throws.
    for (const error of result.errors ?? [])
      if (error.path) error.extensions.code = "INTERNAL_SERVER_ERROR";
    return [200, result];
  }
  serveHttp(answer, { errors: [{ message: "the request is malformed" }] });
}

function serveGrpc() {
  const grpc = require(resolve("@grpc/grpc-js"));
  const definition = require(resolve("@grpc/proto-loader"))
    .loadSync(settings.schema, { enums: String });
  function refusal(metadata) {
    const stop = barrier(metadata.get("authorization")[0]);
    const code = stop === "expired" ? grpc.status.UNAUTHENTICATED : grpc.status.RESOURCE_EXHAUSTED;
    return stop && { code, details: "no" };
  }
  const handler = (call) => ({ request, metadata }, answer) => {
    const stop = refusal(metadata);
    if (stop) return answer(stop);
    try {
      const reply = methods[call](request);
      answer(reply ? null : { code: grpc.status.NOT_FOUND, details: "nothing there" }, reply);
    } catch (error) {
      // As in a Go handler that returns a plain error, a refusal is UNKNOWN too.
      answer({ code: grpc.status.UNKNOWN, details: error.message });
    } finally {
      note({ call, request });
    }
  };
  const server = new grpc.Server();
  // It sends what there is and stays open; `flood` makes it send without end, and `mute` nothing.
  function watchNotes(call) {
    const stop = refusal(call.metadata);
    if (stop) return call.emit("error", stop);
    note({ call: "watchNotes", request: call.request });
    call.on("cancelled", () => note({ cancelled: true, request: call.request }));
    for (const row of settings.mute ? [] : notes.values()) call.write(row);
    if (settings.faults && call.request.backlog < 0)
      call.emit("error", { code: grpc.status.INTERNAL, details: "slice bounds out of range" });
    const pour = () => call.cancelled || call.write({ id: "1" }, () => setImmediate(pour));
    if (settings.flood) pour();
  }
  server.addService(definition["notes.v1.Notes"], { watchNotes,
    ...Object.fromEntries(Object.keys(methods).map((call) => [call, handler(call)])) });
  if (!settings.closed)
    new (require(resolve("@grpc/reflection")).ReflectionService)(definition).addToServer(server);
  server.bindAsync(`127.0.0.1:${settings.port}`, grpc.ServerCredentials.createInsecure(), ready);
}

({ rest: serveRest, grpc: serveGrpc, graphql: serveGraphql })[settings.protocol]();
