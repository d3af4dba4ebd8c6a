#include "mcp/exchange.h"

#include "base/utf8.h"
#include "data/json.h"

#define QUOTED_BYTES 100

void exchange_fail(McpExchange *exchange, RpcCode code, const char *format, ...) {
    Arena *arena = exchange->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format_list(arena, format, arguments);
    va_end(arguments);
    exchange->failure = value_object(arena);
    value_add_integer(arena, exchange->failure, "code", code);
    value_add_text(arena, exchange->failure, "message", message);

    Value *fields = value_object(arena);
    String method = utf8_truncate(value_as_string(exchange->method), QUOTED_BYTES);
    value_add(arena, fields, "method", value_string(arena, method));
    value_add_text(arena, fields, "error", message);
    exchange_log(exchange, "ERROR", "mcp_error", fields);
}

const char *exchange_quote(const McpExchange *exchange, const Value *text) {
    return string_quote(exchange->arena, utf8_truncate(value_as_string(text), QUOTED_BYTES));
}

void exchange_log(const McpExchange *exchange, const char *level, const char *message,
                  const Value *fields) {
    Arena *arena = exchange->arena;
    if (!exchange->server->log)
        return;
    Value *entry = value_object(arena);
    value_add(arena, entry, "time", value_string(arena, instant_format(arena, clock_now())));
    value_add_text(arena, entry, "level", level);
    value_add_text(arena, entry, "msg", message);
    VALUE_EACH_MEMBER (member, fields)
        value_add_member(arena, entry, member->key, member->value);
    Buffer line = {.arena = arena};
    json_write(&line, entry, JSON_VALID_UTF8);
    fprintf(exchange->server->log, "%s\n", buffer_text(&line));
}
