#!/usr/bin/env node
// Serves the box office on loopback, prints its address, and logs each crash to stderr.
//   server.js [--port N] [--fixed] [--tell]
// With --tell, the header Set-Off of each answer names the faults that its request set off.
'use strict';

const http = require('node:http');
const {parseArgs} = require('node:util');
const actions = require('./actions');
const {connect} = require('./database');
const {object, text, flag, problems, fromQuery} = require('./schema');

const ACCOUNTS = new Map([['boxoffice-key-north', 'north'], ['boxoffice-key-south', 'south']]);
const MAX_BODY = 1 << 20;

const {values: options} = parseArgs({
  options: {port: {type: 'string', default: '8791'}, fixed: {type: 'boolean'}, tell: {type: 'boolean'}},
});
const db = connect();

class Refusal extends Error {
  constructor(status, code, param) {
    super(code);
    Object.assign(this, {status, code, param});
  }
}

// One request's view of the database, and the faults that it has set off.
class Call {
  db = db;
  faults = [];

  slips(fault) {
    if (!fault || options.fixed) return false;
    this.faults.push(fault);
    return true;
  }

  check(holds, param, code, fault, status = 400) {
    if (!holds && !this.slips(fault)) throw new Refusal(status, code, param);
  }

  find(table, id, anyones = false) {
    const row = db[table].rows.get(id);
    this.check(row && (anyones || row.account === this.account), table, `${table}_not_found`, null, 404);
    return row;
  }

  mine(table) {
    return db[table].where((row) => row.account === this.account);
  }

  insert(table, row) {
    return db[table].insert({...row, account: this.account});
  }
}

function describe([name, action]) {
  const input = object(action.takes);
  const parameters = action.reads ?
    Object.entries(input.properties).map(([key, schema]) =>
      ({name: key, in: 'query', required: input.required?.includes(key) ?? false, ...schema})) :
    [{name: 'body', in: 'body', required: true, schema: input}];
  const responses = {
    200: {description: 'Done', schema: object({ok: flag(), result: action.gives})},
    default: {description: 'Refused', schema: object({ok: flag(), error: text(), 'param?': text()})},
  };
  return [`/${name}`, {[action.reads ? 'get' : 'post']: {parameters, responses}}];
}

const SPEC = {
  swagger: '2.0',
  info: {title: 'Box office', version: '1'},
  basePath: '/rpc',
  consumes: ['application/json'],
  produces: ['application/json'],
  securityDefinitions: {key: {type: 'apiKey', in: 'header', name: 'X-Api-Key'}},
  security: [{key: []}],
  paths: Object.fromEntries(Object.entries(actions).map(describe)),
};

// Keeps of a row only what its schema shows.
function shown(value, schema) {
  if (schema.items) return value.map((item) => shown(item, schema.items));
  if (!schema.properties) return value;
  return Object.fromEntries(Object.entries(schema.properties)
    .filter(([name]) => value[name] !== undefined)
    .map(([name, member]) => [name, shown(value[name], member)]));
}

function readInput(call, action, query, body) {
  const schema = object(action.takes);
  let input;
  if (action.reads) {
    input = Object.fromEntries(Object.entries(schema.properties)
      .filter(([name]) => query.has(name))
      .map(([name, member]) => [name, fromQuery(query.get(name), member)]));
  } else {
    try {
      input = JSON.parse(body);
    } catch (error) {
      call.check(false, undefined, 'invalid_json', action.unparsed);
      throw error;
    }
  }
  const found = [...problems(input, schema, '')].map(([param, rule]) => {
    const [fault, applies] = action.unchecked?.[`${param} ${rule}`] ?? [];
    return {param, rule, fault: applies?.(input) && fault};
  });
  // The checks that are there come first, so a request that they refuse sets nothing off.
  found.sort((a, b) => Boolean(a.fault) - Boolean(b.fault));
  for (const {param, rule, fault} of found) call.check(false, param, `invalid_${rule}`, fault);
  return input;
}

function answer(call, request, body) {
  const [path, ...query] = request.url.split('?');
  if (path === '/swagger.json') return SPEC;
  const name = path.replace(/^\/rpc\//, '');
  call.check(Object.hasOwn(actions, name), undefined, 'unknown_action', null, 404);
  const action = actions[name];
  call.check(request.method === (action.reads ? 'GET' : 'POST'), undefined, 'wrong_method', null, 405);
  call.account = ACCOUNTS.get(request.headers['x-api-key']);
  call.check(call.account, undefined, 'not_authed', action.open, 401);
  call.check(body.length <= MAX_BODY, undefined, 'too_large', null, 413);
  const input = readInput(call, action, new URLSearchParams(query.join('?')), body);
  return {ok: true, result: shown(action.run(call, input), action.gives)};
}

function serve(request, response, body) {
  const call = new Call();
  let reply;
  try {
    reply = answer(call, request, body);
  } catch (error) {
    const refused = error instanceof Refusal;
    if (!refused) console.error(error.stack);
    response.statusCode = refused ? error.status : 500;
    reply = {ok: false, error: refused ? error.code : 'internal_error', param: error.param};
  }
  if (options.tell) response.setHeader('Set-Off', call.faults.join(' '));
  response.setHeader('Content-Type', 'application/json');
  response.end(JSON.stringify(reply));
}

const server = http.createServer((request, response) => {
  const chunks = [];
  let length = 0;
  request.on('data', (chunk) => {
    if (length <= MAX_BODY) chunks.push(chunk);
    length += chunk.length;
  });
  request.on('end', () => serve(request, response, Buffer.concat(chunks)));
});
server.listen(Number(options.port), '127.0.0.1', () => console.log(`127.0.0.1:${server.address().port}`));
