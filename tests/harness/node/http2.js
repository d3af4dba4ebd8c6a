// HTTPS with HTTP/2, and HTTP/1.1 too if `http1` is set. The path says how to answer.
const fs = require("node:fs");
const http2 = require("node:http2");
const zlib = require("node:zlib");
const { settings, ready, record } = require("./common.js");

const json = { "content-type": "application/json" };
const answers = {
  "/refuse": (request, response) => response.writeHead(401, json).end('{"error": "unread"}'),
  "/drop": (request) => request.stream.session.destroy(),
  "/reset": (request) => request.stream.close(http2.constants.NGHTTP2_INTERNAL_ERROR),
  "/br": (request, response) =>
    response.writeHead(200, { "content-encoding": "br" }).end(zlib.brotliCompressSync('{"id": 7}')),
};

function echoLength(request, response) {
  let length = 0;
  request.on("data", (piece) => (length += piece.length));
  request.on("end", () => response.writeHead(200, json).end(JSON.stringify({ length })));
}

const options = {
  key: fs.readFileSync(settings.key),
  cert: fs.readFileSync(settings.cert),
  allowHTTP1: settings.http1,
};
http2
  .createSecureServer(options, (request, response) => {
    const path = request.url.split("?")[0];
    record({ path, version: request.httpVersion, peer: request.socket.remotePort });
    (answers[path] ?? echoLength)(request, response);
  })
  .listen(settings.port, "127.0.0.1", ready);
