/* access_flags.h: the flags that say how to get into an API, over what its environment says. */
#ifndef AAT_PROJECT_ACCESS_FLAGS_H
#define AAT_PROJECT_ACCESS_FLAGS_H

#include "project/environment.h"

/* A zeroed one changes nothing. */
typedef struct {
    const char *auth_command; /* --auth-command */
    TlsSettings tls;          /* --cacert, --cert, --key and --insecure */
} AccessFlags;

/* `settings` under the flags. A certificate without a key is taken to hold its own. */
TlsSettings access_flags_tls(const AccessFlags *flags, TlsSettings settings);

/* A copy of `environment` in which the command replaces its auth and that of its overlays, and the
 * TLS flags serve both HTTPS and gRPC. NULL if a flag is of no use, such as a file that is not
 * there. */
Environment *access_flags_apply(Arena *arena, const AccessFlags *flags,
                                const Environment *environment, Error *error);

#endif
