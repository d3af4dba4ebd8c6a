/* exchange.h: one request on its way to a result. */
#ifndef AAT_MCP_EXCHANGE_H
#define AAT_MCP_EXCHANGE_H

#include "mcp/server.h"

typedef enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_UNSUPPORTED_REVISION = -32022,
    RPC_RESOURCE_NOT_FOUND = -32002, /* before 2026-07-28; from then on, invalid params */
} RpcCode;

typedef struct {
    Arena *arena;
    McpServer *server;
    const Value *id, *method, *params;
    bool is_stateless; /* the request is of revision 2026-07-28 or later */
    bool is_cancelled; /* it gets no reply */

    Value *result; /* a method fills this object in, or else calls exchange_fail */
    Value *failure;
} McpExchange;

typedef void Method(McpExchange *exchange);

void exchange_fail(McpExchange *exchange, RpcCode code, const char *format, ...) PRINTF_LIKE(3, 4);

/* What a client wrote, quoted and cut short for a message. */
const char *exchange_quote(const McpExchange *exchange, const Value *text);

/* Writes a line to the log, if there is one: the time, level and message, then `fields`. */
void exchange_log(const McpExchange *exchange, const char *level, const char *message,
                  const Value *fields);

/* The methods that serve offers. */
Method list_tools, call_tool, list_resources, list_resource_templates, read_resource;
Method list_prompts, get_prompt;

#endif
