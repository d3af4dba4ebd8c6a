/* attendant.h: a thread that stays with the client while a tool takes its time. It answers pings,
 * reports progress, and interrupts the tool if the client cancels the request or goes away. Any
 * other message waits its turn. */
#ifndef AAT_MCP_ATTENDANT_H
#define AAT_MCP_ATTENDANT_H

#include "mcp/exchange.h"

/* Calls `work` on this thread. Returns false if it was cancelled. `work` must leave the server's
 * channel and revision alone. */
bool attend(const McpExchange *exchange, void (*work)(void *state), void *state);

#endif
