/* web_options.h: the flags and the serving that `web` and `web view` share. */
#ifndef AAT_CLI_OPTIONS_WEB_OPTIONS_H
#define AAT_CLI_OPTIONS_WEB_OPTIONS_H

#include "cli/options/project_options.h"
#include "report/web/server.h"

typedef struct {
    PathFlags paths;
    WebOptions web;
    size_t port;
    bool opens;
} WebFlags;

/* Fills a WebFlags: --port, --host and --dev. */
extern const Option web_options[];

/* Serves the flags' site until a signal, and with `opens` shows `page` in a browser. With `shares`,
 * a taken port is no error: its server is used if it has the same archives, else a free port. */
ExitCode web_serve(const Invocation *invocation, WebFlags *flags, const char *page, bool shares);

#endif
