/* documents.h: the pieces of a project's documents. `aat generate` and `aat fuzz` both make theirs
 * from these, and differ only in where values and outputs come from. Pure. */
#ifndef AAT_INFER_PROJECT_DOCUMENTS_H
#define AAT_INFER_PROJECT_DOCUMENTS_H

#include "operation/operation.h"

/* documents.c */

/* `written` as a name that a block may use, and that `taken` did not hold before. `qualifier` tells
 * it from a namesake. */
const char *document_name(Arena *arena, Map *taken, String written, const char *qualifier);

/* The first paragraph, as text that a project file can hold. */
const char *document_prose(Arena *arena, String description);

/* The start of an input or an output. */
Value *document_declaration(Arena *arena, const char *name, const char *type);

/* A node whose adapter is `name`. An empty list is left out. */
Value *document_node(Arena *arena, const char *name, const OpenApiOperation *operation,
                     const Value *inputs, const Value *outputs);

/* `rules` is a mapping, and `transform` may be NULL. */
Value *document_template(Arena *arena, const char *name, const Value *request, const Value *rules,
                         const char *transform);

/* `spec_path` is written as its `oas`. `error_rules` may be NULL. */
Value *document_graph(Arena *arena, const OpenApi *spec, const char *spec_path,
                      const Value *error_rules, const Value *nodes);

/* inputs.c */

/* The type of a graph's input or output, such as `enum[a, b]` or `integer[]`. */
const char *document_type(Arena *arena, const Schema *schema, bool with_enumeration);

typedef struct {
    const RequestField *field;
    const char *type;
    const char *description;
    const Value *literal, *source; /* its default: the source, else the literal, else none */
    bool is_unconstrained;
} InputDraft;

/* An entry of a node's `inputs`, with the bounds, lengths and pattern of the field's schema. */
const Value *document_input(Arena *arena, const InputDraft *draft);

/* Whether a graph can hold the pattern: its patterns are RE2. */
bool document_takes_pattern(const SchemaPattern *pattern);

/* Adds the line `label JSON`, unless the value is absent or long. */
void document_add_note(Buffer *text, const char *label, const Value *value);

#endif
