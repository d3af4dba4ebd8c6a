/* json_file.h: reads a JSON object from a file of any size, a member or an item at a time. */
#ifndef AAT_REPORT_STREAM_JSON_FILE_H
#define AAT_REPORT_STREAM_JSON_FILE_H

#include "data/value.h"

typedef struct {
    String key;
    size_t start, end; /* of its value */
} JsonSpan;

typedef LIST(JsonSpan) JsonSpans;

typedef struct {
    const char *name; /* for messages */
    String text;
    size_t released; /* the pages before this offset have been given back */
    JsonSpans members;
} JsonFile;

/* Open until `arena` ends. NULL if it cannot be read, is cut off or is no object. */
JsonFile *json_file_open(Arena *arena, const char *path, const char *name, Error *error);

/* A top-level member; NULL if it is absent. */
const JsonSpan *json_file_find(const JsonFile *file, const char *key);

/* The object at `span`, or the whole file's for NULL, less the members in the NULL-ended list
 * `left_out`. The result does not borrow from the file. */
Value *json_file_object(Arena *arena, JsonFile *file, const JsonSpan *span,
                        const char *const *left_out, Error *error);

/* Calls `visit` with each item of the top-level member `key`, which may be absent or null. An item
 * lasts for the call, like what is put in `scratch`. */
bool json_file_each(JsonFile *file, const char *key,
                    void (*visit)(Arena *scratch, void *state, const Value *item), void *state,
                    Error *error);

#endif
