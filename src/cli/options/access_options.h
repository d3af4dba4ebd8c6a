/* access_options.h: the flags that say how to get into an API that has no project. */
#ifndef AAT_CLI_OPTIONS_ACCESS_OPTIONS_H
#define AAT_CLI_OPTIONS_ACCESS_OPTIONS_H

#include "cli/frame/command.h"
#include "model/http.h"

/* Adds each `Name: value` that `flag` was given to `headers`, or an error to the invocation. */
void header_flags_read(const Invocation *invocation, const char *flag, const NameList *written,
                       Headers *headers);

#endif
