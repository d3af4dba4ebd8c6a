// One store of notes behind graphql-js or grpc-js, as `protocol` says. It starts with rows of its
// own, reads IDs as carelessly as it can, and records every call with the rows that it leaves.
// `faults` plants the crashes, `token` makes it ask for one, and `closed` turns off reflection or
// introspection.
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

const store = {
  createFolder: ({ name }) => add(folders, { name: name || refuse("name is required") }),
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

function note(entry) {
  const rows = [...folders.values(), ...notes.values()];
  record({ ...entry, older: rows.filter((row) => row.id <= 6), rows: rows.length });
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
    if (settings.token && request.headers.authorization !== settings.token)
      return [200, { errors: [{ message: "who?", extensions: { code: "UNAUTHENTICATED" } }] }];
    const { query, variables } = JSON.parse(text);
    if (settings.closed && query.includes("__schema"))
      return [400, { errors: [{ message: "introspection is turned off" }] }];
    const result = await graphql({ schema, rootValue, source: query, variableValues: variables });
    note({ call: query.match(/result: (\w+)/)?.[1], query, variables });
    // As Apollo does, it gives one code to whatever a resolver throws.
    for (const error of result.errors ?? [])
      if (error.path) error.extensions.code = "INTERNAL_SERVER_ERROR";
    return [200, result];
  }
  http.createServer(async (request, response) => {
    const chunks = await request.toArray().catch(() => []);
    const [status, body] = await answer(request, Buffer.concat(chunks).toString())
      .catch(() => [400, { errors: [{ message: "the request is malformed" }] }]);
    response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
  }).listen(settings.port, "127.0.0.1", ready);
}

function serveGrpc() {
  const grpc = require(resolve("@grpc/grpc-js"));
  const definition = require(resolve("@grpc/proto-loader"))
    .loadSync(settings.schema, { enums: String });
  const methods = {
    ...store,
    listFolders: () => ({ folders: [...folders.values()] }),
    getNote: ({ id }) => find(notes, id),
    listNotes: ({ limit }) => ({ notes: page(notes.values(), limit) }),
  };
  const handler = (call) => ({ request, metadata }, answer) => {
    try {
      if (settings.token && metadata.get("authorization")[0] !== settings.token)
        return answer({ code: grpc.status.UNAUTHENTICATED, details: "who?" });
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
  server.addService(definition["notes.v1.Notes"],
    Object.fromEntries(Object.keys(methods).map((call) => [call, handler(call)])));
  if (!settings.closed)
    new (require(resolve("@grpc/reflection")).ReflectionService)(definition).addToServer(server);
  server.bindAsync(`127.0.0.1:${settings.port}`, grpc.ServerCredentials.createInsecure(), ready);
}

(settings.protocol === "grpc" ? serveGrpc : serveGraphql)();
