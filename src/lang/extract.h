/* extract.h: turns a successful response into a step's outputs, by a template's extract rules and
 * then its Lua transform. */
#ifndef AAT_LANG_EXTRACT_H
#define AAT_LANG_EXTRACT_H

#include "lang/template.h"

typedef struct {
    const Response *response;
    const Value *body; /* the parsed body; NULL if it is not JSON */
    void *state;

    /* Converts a header's text to its output's type. If NULL, it stays a string. */
    const Value *(*convert)(void *state, Arena *arena, const char *output, const Value *text);

    /* Takes each line that the transform prints, without its newline. If NULL, they are dropped. */
    void (*print)(void *state, String line);
} ExtractSource;

/* Sets `*outputs` to an object, which shares parts of the source. Returns false and fills `error`
 * on failure; `*outputs` then holds the rules that did work, so that a cleanup can still find its
 * ID. */
bool extract_outputs(Arena *arena, const Template *template, const ExtractSource *source,
                     Value **outputs, Error *error);

/* For template_compile: checks a rule and compiles its paths. */
bool extract_rule_compile(Arena *arena, ExtractRule *rule, Error *error);

#endif
