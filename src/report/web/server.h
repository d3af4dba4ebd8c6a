/* server.h: carries a Site over HTTP. */
#ifndef AAT_REPORT_WEB_SERVER_H
#define AAT_REPORT_WEB_SERVER_H

#include "report/web/site.h"

typedef struct {
    WebSite site;
    const char *host; /* as the user gave it */
    bool logs;        /* a line on stderr for each request */
} WebOptions;

/* Serves on the listening `socket`, which it takes over, until `arena` ends. Borrows `options`.
 *
 * A page on another site can point its own name at this machine. So a request is answered only if
 * its Host is an address, `localhost` or `options->host`. */
bool web_server_start(Arena *arena, const WebOptions *options, int socket, Error *error);

/* Whether the server at `address` (host:port) is one of ours over the same archives. */
bool web_server_answers(Arena *arena, const WebSite *site, const char *address);

#endif
