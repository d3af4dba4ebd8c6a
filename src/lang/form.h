/* form.h: a template's `form` and `multipart`. Private to src/lang. */
#ifndef AAT_LANG_FORM_H
#define AAT_LANG_FORM_H

#include "lang/text.h"

/* One scalar of the template, with the nesting above it folded into its key. */
typedef struct {
    String key;
    String item_key;   /* for an item of a list, `key[i]`; else empty */
    const Text *value; /* or the path of a file */

    /* Only in multipart, for a field that is written as a map. */
    bool is_attachment, is_file;
    const Text *filename, *content_type;
} FormField;

typedef struct {
    bool is_multipart;
    LIST(FormField) fields;
    const char *directory; /* which holds the files */
} Form;

/* Both return NULL after adding every problem to `error`. */
const Form *form_compile(Arena *arena, const Value *mapping, Error *error);
const Form *form_compile_multipart(Arena *arena, const Value *mapping, const char *directory,
                                   Error *error);

/* The Content-Type without parameters. */
const char *form_media_type(const Form *form);

/* Returns the body, and sets the Content-Type that it needs. */
String form_render(Rendering *rendering, const Form *form, String *content_type);

/* `outer[inner]`, with the inner key's own brackets after it. */
String form_nested_key(Arena *arena, String outer, String inner);

/* `key[index]`, less a trailing `[]` of the key. */
String form_item_key(Arena *arena, String key, size_t index);

/* The file's full path, or NULL and an error if it is not inside the form's directory. */
const char *form_file_path(Arena *arena, const Form *form, String written, Location location,
                           Error *error);

#endif
