/* expression.h: the {{...}} expressions of plan values: {{uuid}}, {{today + 3 days}},
 * {{env.KEY}}, {{input}}, {{step.output - 2.50}}. Request templates use another language.
 *
 * A compiled expression is read-only, so threads may share it. */
#ifndef AAT_LANG_EXPRESSION_H
#define AAT_LANG_EXPRESSION_H

#include "base/clock.h"
#include "data/value.h"

/* A value whose strings, at any depth, may hold expressions. */
typedef struct Expression Expression;

/* What expressions can see. A callback that is NULL finds nothing. */
typedef struct {
    const Value *inputs; /* an object of the visible inputs, or NULL */
    Instant now;
    void *state;

    /* The output of the step written as `step`; NULL if it is missing. */
    const Value *(*output)(void *state, const char *step, const char *output);

    /* The process variable if it is not empty, else the environment's value; empty if neither. */
    String (*env)(void *state, const char *key);
} ExpressionScope;

typedef enum { REFERENCE_INPUT, REFERENCE_OUTPUT, REFERENCE_ENV } ReferenceKind;

typedef struct {
    ReferenceKind kind;
    const char *step; /* for REFERENCE_OUTPUT, else NULL */
    const char *name; /* the input, output or variable */
    Location location;
} Reference;

/* In written order, repeats included. */
typedef LIST(Reference) References;

/* Whether any string in `value` (keys aside) holds "{{". */
bool expression_occurs_in(const Value *value);

/* Borrows `value`, which may be NULL or hold no expression. Returns NULL after adding every syntax
 * error to `error`, at the location of its string. */
const Expression *expression_compile(Arena *arena, const Value *value, Error *error);

/* The value with its expressions replaced. A string that is exactly one expression takes that
 * expression's type. Absent compiles to null. Returns NULL and fills `error` on failure. */
const Value *expression_evaluate(Arena *arena, const Expression *expression,
                                 const ExpressionScope *scope, Error *error);

/* Compiles and evaluates, for a value that is used once. Returns `value` itself, at little cost, if
 * it holds no expression. */
const Value *expression_expand(Arena *arena, const Value *value, const ExpressionScope *scope,
                               Error *error);

/* Whether it uses {{uuid}} or {{random N}}, and so differs each time. */
bool expression_is_fresh(const Expression *expression);

const References *expression_references(const Expression *expression);

/* The new ID of a step, or NULL to leave it. */
typedef const char *StepRenamer(void *state, const char *step);

/* Rewrites the step of each {{step.output}} and keeps every other byte, so the first also serves
 * the text of a predicate. What does not parse is left alone. */
String expression_rename_in_text(Arena *arena, String text, StepRenamer *rename, void *state);
const Value *expression_rename(Arena *arena, const Value *value, StepRenamer *rename, void *state);

#endif
