#include "mcp/protocol.h"

#include "data/json.h"
#include "data/number.h"
#include "mcp/exchange.h"
#include "mcp/offer.h"

/* Revisions are dates, so they compare as text. */
#define FIRST_STATELESS_REVISION "2026-07-28"
#define LAST_HANDSHAKE_REVISION "2025-11-25"
#define ONLY_BATCHING_REVISION "2025-03-26"
#define BATCH_LIMIT 100

static const char *const revisions[] = {FIRST_STATELESS_REVISION, LAST_HANDSHAKE_REVISION,
                                        "2025-06-18", ONLY_BATCHING_REVISION, "2024-11-05"};

static const char *known_revision(const Value *name) {
    for (size_t i = 0; i < COUNT_OF(revisions); i++)
        if (value_is_text(name, revisions[i]))
            return revisions[i];
    return NULL;
}

static bool is_at_least(const char *revision, const char *other) {
    return revision && strcmp(revision, other) >= 0;
}

static Value *revision_list(Arena *arena) {
    Value *list = value_array(arena);
    for (size_t i = 0; i < COUNT_OF(revisions); i++)
        value_push(arena, list, value_text(arena, revisions[i]));
    return list;
}

static Value *server_info(const McpExchange *exchange) {
    Value *info = value_object(exchange->arena);
    value_add_text(exchange->arena, info, "name", exchange->server->name);
    value_add_text(exchange->arena, info, "version", AAT_VERSION);
    return info;
}

static void add_introduction(const McpExchange *exchange) {
    Arena *arena = exchange->arena;
    Value *capabilities = value_object(arena);
    value_add(arena, capabilities, "tools", value_object(arena));
    value_add(arena, capabilities, "resources", value_object(arena));
    value_add(arena, capabilities, "prompts", value_object(arena));
    value_add(arena, exchange->result, "capabilities", capabilities);
    value_add_text(arena, exchange->result, "instructions", server_instructions);
}

static void initialize(McpExchange *exchange) {
    const char *revision = known_revision(value_get(exchange->params, "protocolVersion"));
    if (!revision || is_at_least(revision, FIRST_STATELESS_REVISION))
        revision = LAST_HANDSHAKE_REVISION;
    exchange->server->revision = revision;
    value_add_text(exchange->arena, exchange->result, "protocolVersion", revision);
    value_add(exchange->arena, exchange->result, "serverInfo", server_info(exchange));
    add_introduction(exchange);
}

static void discover(McpExchange *exchange) {
    exchange->is_stateless = true;
    value_add(exchange->arena, exchange->result, "supportedVersions",
              revision_list(exchange->arena));
    add_introduction(exchange);
}

static void ping(McpExchange *exchange) {
    (void)exchange;
}

typedef struct {
    const char *name;
    Method *serve;
    bool is_cacheable; /* a stateless result must then say for how long */
} MethodEntry;

static const MethodEntry methods[] = {
    {"initialize", initialize},
    {"ping", ping},
    {"server/discover", discover, true},
    {"tools/list", list_tools, true},
    {"tools/call", call_tool},
    {"resources/list", list_resources, true},
    {"resources/templates/list", list_resource_templates, true},
    {"resources/read", read_resource, true},
    {"prompts/list", list_prompts, true},
    {"prompts/get", get_prompt},
    {0},
};

static void complete_stateless_result(const McpExchange *exchange, const MethodEntry *method) {
    Arena *arena = exchange->arena;
    Value *meta = value_object(arena);
    value_add(arena, meta, "io.modelcontextprotocol/serverInfo", server_info(exchange));
    value_add_text(arena, exchange->result, "resultType", "complete");
    value_add(arena, exchange->result, "_meta", meta);
    if (method->is_cacheable) {
        value_add_integer(arena, exchange->result, "ttlMs", 0);
        value_add_text(arena, exchange->result, "cacheScope", "private");
    }
}

/* Takes up the revision that a request names, if it names one. */
static bool accept_revision(McpExchange *exchange) {
    Arena *arena = exchange->arena;
    const Value *named =
        value_get(value_get(exchange->params, "_meta"), "io.modelcontextprotocol/protocolVersion");
    if (known_revision(named)) {
        exchange->server->revision = known_revision(named);
        exchange->is_stateless = is_at_least(known_revision(named), FIRST_STATELESS_REVISION);
    } else if (named) {
        exchange_fail(exchange, RPC_UNSUPPORTED_REVISION, "unsupported protocol version %s",
                      exchange_quote(exchange, named));
        Value *data = value_object(arena);
        value_add(arena, data, "supported", revision_list(arena));
        value_add(arena, data, "requested", value_string(arena, value_to_text(arena, named)));
        value_add(arena, exchange->failure, "data", data);
    }
    return !exchange->failure;
}

static void serve(McpExchange *exchange) {
    const MethodEntry *method = methods;
    while (method->name && !value_is_text(exchange->method, method->name))
        method++;
    if (!method->name) {
        exchange_fail(exchange, RPC_METHOD_NOT_FOUND, "unknown method %s",
                      exchange_quote(exchange, exchange->method));
    } else if (!value_is_unset(exchange->params) && exchange->params->kind != VALUE_OBJECT) {
        exchange_fail(exchange, RPC_INVALID_PARAMS, "\"params\" must be an object");
    } else if (accept_revision(exchange)) {
        exchange->result = value_object(exchange->arena);
        method->serve(exchange);
        if (exchange->is_stateless)
            complete_stateless_result(exchange, method);
    }
}

/* JSON-RPC gives a null ID to the answer to a request whose own cannot be read. From 2025-11-25 on,
 * the protocol leaves it out. */
static const Value *reply_to(const McpExchange *exchange) {
    Arena *arena = exchange->arena;
    bool may_omit_id = is_at_least(exchange->server->revision, LAST_HANDSHAKE_REVISION);
    Value *reply = value_object(arena);
    value_add_text(arena, reply, "jsonrpc", "2.0");
    value_add(arena, reply, "id", exchange->id || may_omit_id ? exchange->id : value_null());
    if (exchange->failure)
        value_add(arena, reply, "error", exchange->failure);
    else
        value_add(arena, reply, "result", exchange->result);
    return reply;
}

static const Value *refuse(Arena *arena, McpServer *server, RpcCode code, const char *reason) {
    McpExchange exchange = {arena, server};
    exchange_fail(&exchange, code, "%s", reason);
    return reply_to(&exchange);
}

static bool is_request_id(const Value *id) {
    return value_is(id, VALUE_STRING) || (value_is(id, VALUE_NUMBER) && number_is_whole(id->text));
}

static const Value *reply_to_message(Arena *arena, McpServer *server, const Value *message) {
    const Value *id = value_get(message, "id");
    McpExchange exchange = {arena, server, is_request_id(id) ? id : NULL,
                            value_get(message, "method"), value_get(message, "params")};
    /* A response, though we asked nothing. To refuse it could start an endless exchange. */
    if (!exchange.method && (value_get(message, "result") || value_get(message, "error")))
        return NULL;
    if (!value_is_text(value_get(message, "jsonrpc"), "2.0") ||
        !value_is(exchange.method, VALUE_STRING))
        exchange_fail(&exchange, RPC_INVALID_REQUEST,
                      "a request is an object with \"jsonrpc\": \"2.0\" and a \"method\"");
    else if (!id)
        return NULL;
    else if (!exchange.id)
        exchange_fail(&exchange, RPC_INVALID_REQUEST, "\"id\" must be a string or an integer");
    else
        serve(&exchange);
    return exchange.is_cancelled ? NULL : reply_to(&exchange);
}

static const Value *reply_to_batch(Arena *arena, McpServer *server, const Value *batch) {
    if (!text_equal(server->revision, ONLY_BATCHING_REVISION))
        return refuse(arena, server, RPC_INVALID_REQUEST,
                      "only protocol version " ONLY_BATCHING_REVISION " has batches");
    if (batch->count == 0 || batch->count > BATCH_LIMIT)
        return refuse(arena, server, RPC_INVALID_REQUEST,
                      text_format(arena, "a batch holds 1 to %d messages", BATCH_LIMIT));
    Value *replies = value_array(arena);
    VALUE_EACH_ITEM (message, batch) {
        const Value *reply = reply_to_message(arena, server, message);
        if (reply)
            value_push(arena, replies, reply);
    }
    return replies->count ? replies : NULL;
}

const Value *protocol_reply(Arena *arena, McpServer *server, String message) {
    if (string_trim(message).length == 0)
        return NULL;
    Error problems = {.arena = arena};
    const Value *parsed = json_parse(arena, message, &problems);
    if (!parsed)
        return refuse(arena, server, RPC_PARSE_ERROR, error_message(arena, &problems));
    return parsed->kind == VALUE_ARRAY ? reply_to_batch(arena, server, parsed)
                                       : reply_to_message(arena, server, parsed);
}

const Value *protocol_refuse_size(Arena *arena, McpServer *server) {
    return refuse(
        arena, server, RPC_INVALID_REQUEST,
        text_format(arena, "the message is past the limit of %d MB", MESSAGE_LIMIT_MEGABYTES));
}
