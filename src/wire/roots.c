#include "wire/roots.h"

#include <stdlib.h>
#include <unistd.h>

/* The libraries know only the place on the system that built them, and the portable tarball takes
 * them to others. */
static const char *const bundles[] = {
    "/etc/ssl/certs/ca-certificates.crt",                /* Debian, Ubuntu, Arch */
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", /* Fedora, Red Hat */
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem", /* SUSE */
    "/etc/ssl/cert.pem",
    NULL,
};

Roots roots_find(const TlsSettings *settings) {
    if (settings->ca_file)
        return (Roots){.file = settings->ca_file, .chosen = true};
    if (settings->insecure_skip_verify)
        return (Roots){0};
    const char *named = getenv("SSL_CERT_FILE");
    if (named && *named)
        return (Roots){.file = named, .chosen = true};
    const char *const *bundle = bundles;
    while (*bundle && access(*bundle, R_OK) != 0)
        bundle++;
    return (Roots){.file = *bundle};
}
