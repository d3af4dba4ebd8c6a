/* json_patch.h: edits one place in JSON text and keeps every other byte, so that key order, spacing
 * and the spelling of numbers survive. */
#ifndef AAT_DATA_JSON_PATCH_H
#define AAT_DATA_JSON_PATCH_H

#include "data/value.h"

typedef enum {
    JSON_PATCH_REMOVE,
    JSON_PATCH_SET, /* replaces a value, or adds a member that is missing */
    JSON_PATCH_ADD, /* adds a member even if its key is there, or inserts an element */
} JsonPatchOp;

/* `path` is keys and array indexes joined by dots, in which a backslash quotes the next byte.
 * `replacement` is inserted unchecked. Fails if `*text` is not JSON or the path leads nowhere. */
bool json_patch(Arena *arena, String *text, String path, JsonPatchOp op, String replacement,
                Error *error);

/* The keys of such a path. */
StringList json_patch_path_keys(Arena *arena, String path);

/* What such a path names in a parsed document, or NULL. */
const Value *json_patch_path_get(Arena *arena, const Value *root, String path);

#endif
