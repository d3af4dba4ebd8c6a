/* protocol.h: from one message to its reply. Does no I/O but for the log and what tools do. */
#ifndef AAT_MCP_PROTOCOL_H
#define AAT_MCP_PROTOCOL_H

#include "mcp/server.h"

/* NULL if the message calls for none. */
const Value *protocol_reply(Arena *arena, McpServer *server, String message);

/* The reply to a message that was too long to read. */
const Value *protocol_refuse_size(Arena *arena, McpServer *server);

#endif
