/* template.h: turns a step's inputs into a request. extract.h turns the response into outputs, and
 * layout.h tells where a template puts things.
 *
 * A loader fills the written half of a Template and calls template_compile. After that it is
 * read-only, so threads may share it. */
#ifndef AAT_LANG_TEMPLATE_H
#define AAT_LANG_TEMPLATE_H

#include "data/json_path.h"
#include "model/http.h"

typedef struct {
    const char *name;
    const JsonPath *path;
    Location location;
} ExtractField;

typedef struct {
    /* As written; NULL where a key is unset. A rule that is just a string sets `path`. */
    const char *name; /* the output */
    Location location;
    const Value *path; /* a scalar */
    const char *header;
    const Value *fields; /* a mapping of paths */
    bool optional;
    const Value *fallback; /* the key `default` */

    /* Set by template_compile. */
    const JsonPath *compiled_path; /* NULL for a header */
    LIST(ExtractField) compiled_fields;
} ExtractRule;

typedef LIST(ExtractRule) ExtractRules;

typedef struct CompiledRequest CompiledRequest;

typedef struct {
    /* As written; NULL where a key is unset. Values are taken straight from the file, for their
     * locations: template_compile checks their shapes. */
    const char *adapter;
    Protocol protocol;
    Location location;
    const char *method;
    const Value *path, *headers, *body, *form, *multipart;
    const char *rpc;
    const Value *metadata, *message;
    ExtractRules extract;
    const Value *transform;

    /* Multipart files are relative to this, and must be inside it. NULL allows no file. */
    const char *project_directory;

    /* Set by template_compile. */
    const CompiledRequest *request;
} Template;

/* Checks everything that needs no graph: required keys, keys that exclude each other or belong to
 * the other protocol, shapes, blocks, form rules and paths (bad Lua is a warning). Adds every
 * problem to `error`, and returns whether there was none. */
bool template_compile(Arena *arena, Template *template, Error *error);

/* The headers that are not the template's. Either may be NULL. */
typedef struct {
    const Headers *weaker;   /* the environment's, then the plan's */
    const Headers *stronger; /* the override's, the credential, then the overlays' */
} OuterHeaders;

/* `inputs` is an object. The request has no base URL; its target is the path as rendered, which may
 * lack a leading slash, and its metadata keys are in lower case. It may borrow from the arguments.
 * Whether a header's value can be sent is for the transport to say.
 * Returns NULL and fills `error` if it cannot be built, as when a placeholder has no value.
 * The only I/O is reading a multipart file. */
Request *template_render(Arena *arena, const Template *template, const Value *inputs,
                         OuterHeaders outer, Error *error);

/* The same for a case that puts a JSON string, quotes included, into the number or boolean `input`.
 * The quotes are there for a bare JSON slot: if the template has one, every other slot gets the
 * text inside them. */
Request *template_render_mistyped(Arena *arena, const Template *template, const Value *inputs,
                                  const char *input, OuterHeaders outer, Error *error);

/* Finds the next tag in a template's text: its braces are [*open, *close + 2). The last `{{` before
 * the `}}` opens it, so that in `{{{?x}}` the first brace is JSON's. */
bool template_find_tag(String source, size_t from, size_t *open, size_t *close);

/* The rule for that output, or NULL. */
const ExtractRule *template_rule(const Template *template, const char *output);

#endif
