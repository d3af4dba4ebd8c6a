/* generate_parts.h: the stages of generating one node. Private to src/infer/generate*. */
#ifndef AAT_INFER_PROJECT_GENERATE_PARTS_H
#define AAT_INFER_PROJECT_GENERATE_PARTS_H

#include "infer/project/generate.h"

typedef struct {
    Arena *arena;
    const OpenApiOperation *operation;
    const OpenApiMedia *media; /* the body to send, or NULL */
    GeneratedInputs inputs;
    Error *error;
} Generator;

/* Adds a warning that names the operation. */
void generator_warn(const Generator *generator, const char *format, ...) PRINTF_LIKE(2, 3);

/* `written` as a name that a block may use, and that `taken` did not hold before. `qualifier` tells
 * it from a namesake. */
const char *generate_name(Arena *arena, Map *taken, String written, const char *qualifier);

/* The first paragraph, as text that a project file can hold. */
const char *generate_prose(Arena *arena, String description);

/* The type of a graph's input or output, such as `enum[a, b]` or `integer[]`. */
const char *generate_type(Arena *arena, const Schema *schema, bool with_enumeration);

/* The type that the node gives the input's value. */
SchemaType generated_input_type(const GeneratedInput *input);

/* Decides the inputs, and sets `media` to NULL if no body is to be sent. */
void generate_choose_inputs(Generator *generator);

/* An entry of the node's `inputs`. */
const Value *generate_input(const Generator *generator, const GeneratedInput *input);

/* The template's `request`. */
const Value *generate_request(const Generator *generator);

/* Adds `outputs` to the node and the rules for them to the template, if there are any. */
void generate_outputs(const Generator *generator, Value *node, Value *template);

#endif
