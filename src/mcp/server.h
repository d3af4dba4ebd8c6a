/* server.h: a Model Context Protocol server for one project: JSON-RPC, a message a line.
 *
 * Revisions up to 2025-11-25 open with `initialize`. From 2026-07-28 on there is no handshake, and
 * each request names its revision. One server speaks both. */
#ifndef AAT_MCP_SERVER_H
#define AAT_MCP_SERVER_H

#include <stdio.h>

#include "mcp/channel.h"
#include "mcp/workspace.h"

typedef struct {
    const Workspace *workspace;
    const char *name;
    FILE *log;             /* takes a JSON line for each tool call and protocol error; or NULL */
    const char *revision;  /* the one that the client last named; NULL at first */
    ClientChannel channel; /* set by mcp_serve */
} McpServer;

/* Answers one request at a time (but see attendant.h), until `input` ends or an interrupt comes.
 * False if a stream fails. */
bool mcp_serve(McpServer *server, int input, int output, Error *error);

#endif
