/* patch.h: edits to a request that has been built. Each leaves every other byte as it was. */
#ifndef AAT_MODEL_PATCH_H
#define AAT_MODEL_PATCH_H

#include "model/http.h"

/* Each with what `path` means there. */
typedef enum {
    PATCH_BODY,     /* keys and array indexes joined by dots, with `\.` and `\\` inside a key */
    PATCH_QUERY,    /* a parameter's decoded name */
    PATCH_HEADER,   /* a header's name, in any case */
    PATCH_PATH,     /* a segment's index: 0 follows the leading slash, and -1 is the last */
    PATCH_COOKIE,   /* a cookie's name */
    PATCH_FORM,     /* a field's decoded name, in a form-encoded or multipart body */
    PATCH_RAW,      /* nothing: it is the whole body */
    PATCH_XML,      /* as for a body, below the root: elements, indexes, and last an @attribute */
    PATCH_FILENAME, /* a multipart field, whose file gets the name; an absent one gets a sample */
    PATCH_PLACE_COUNT,
} PatchPlace;

typedef enum {
    PATCH_REMOVE, /* every field of that name; an error if there is none */
    PATCH_SET,    /* replaces them with one, or adds it; in a body, only the last key is added */
    PATCH_ADD,    /* one more of that name; in an array, before that index or at the end */
    PATCH_CUT,    /* raw only: drops the last `value` bytes of the body, or half without a value */
    PATCH_COPY,   /* sets it, or appends it to an array, from the field that `value` names, such as
                   * body.items.0, path.-1, query.from or form.from */
} PatchOp;

typedef struct {
    PatchPlace where;
    String path;
    PatchOp op;

    /* NULL is null. A JSON body gets it as JSON, and any other place its text, encoded as that
     * place needs. */
    const Value *value;

    /* The value's text goes in as it is: a piece of JSON, or text that is already encoded. */
    bool verbatim;
} Patch;

typedef LIST(Patch) Patches;

/* Applies the patches in order. What `request` pointed to is not written to. Fails if a field or
 * its parent is missing, an index is out of range, or the body is of the wrong kind. */
bool patches_apply(Arena *arena, const Patches *patches, Request *request, Error *error);

const char *patch_place_name(PatchPlace where);

/* A list of {where, path, op, value, verbatim}. Decoding borrows from `value`. */
bool patches_decode(Arena *arena, const Value *value, Patches *patches, Error *error);
Value *patches_encode(Arena *arena, const Patches *patches);

/* A copy that shares no memory with `patches`. */
Patches patches_copy(Arena *arena, const Patches *patches);

/* A body path that goes one key further down. `parent` is empty at the root. */
String patch_path_append(Arena *arena, String parent, String key);

#endif
