/* remote.h: fetches the documents that `$ref`s name by URL, for --allow-remote-refs. */
#ifndef AAT_OPENAPI_REMOTE_H
#define AAT_OPENAPI_REMOTE_H

#include "openapi/schema.h"

/* Sends a plain GET, with no credential. */
const RemoteFetcher *remote_fetcher(void);

#endif
