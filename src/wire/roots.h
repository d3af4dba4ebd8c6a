/* roots.h: where the certificate authorities to trust are. Internal to `wire`. */
#ifndef AAT_WIRE_ROOTS_H
#define AAT_WIRE_ROOTS_H

#include "model/auth.h"

typedef struct {
    const char *file; /* NULL if the system has no bundle that we know, or none is needed */
    bool chosen;      /* by the user, so nothing else is to be trusted beside it */
} Roots;

/* `caFile`, or else SSL_CERT_FILE, or else the bundle of the system that we run on. */
Roots roots_find(const TlsSettings *settings);

#endif
