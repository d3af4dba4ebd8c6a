/* identifiers.h: the one pass over a whole document, which finds its `$id`s and anchors. */
#ifndef AAT_OPENAPI_DOCUMENT_IDENTIFIERS_H
#define AAT_OPENAPI_DOCUMENT_IDENTIFIERS_H

#include "openapi/document/documents.h"

typedef LIST(DocumentPlace) PlaceList;

/* Registers the schemas of `file` that have an identifier or an anchor. Returns the text of each
 * `$ref` that leaves its resource. Examples, defaults and extensions are data, and are passed
 * over. */
PlaceList identifiers_register(Documents *documents, SchemaResource *file);

#endif
