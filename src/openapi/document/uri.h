/* uri.h: reference resolution as RFC 3986 defines it, and file paths as URIs. */
#ifndef AAT_OPENAPI_DOCUMENT_URI_H
#define AAT_OPENAPI_DOCUMENT_URI_H

#include "base/string.h"

/* Neither has a fragment. The result is followed by a NUL. */
String uri_resolve(Arena *arena, String base, String reference);

/* Whether the scheme is http or https. */
bool uri_is_remote(String uri);

String uri_from_path(Arena *arena, const char *path);

/* NULL unless `uri` names a local file. */
const char *uri_to_path(Arena *arena, String uri);

/* What follows the scheme and the host, up to a query or fragment. */
String uri_path(String uri);

#endif
