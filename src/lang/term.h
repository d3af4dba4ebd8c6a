/* term.h: what stands between one pair of braces in an expression. Private to src/lang. */
#ifndef AAT_LANG_TERM_H
#define AAT_LANG_TERM_H

#include "lang/expression.h"

typedef enum {
    TERM_ENV,
    TERM_UUID,
    TERM_RANDOM,
    TERM_TODAY,
    TERM_NOW,
    TERM_UNIXTIME,
    TERM_INPUT,
    TERM_OUTPUT,
} TermKind;

typedef struct {
    TermKind kind;
    String text;
    const char *step, *name;
    size_t length;        /* of a random text, */
    const char *alphabet; /* and what it is drawn from */

    bool has_unit;
    int64_t seconds; /* the offset, if it has a unit */
    String amount;   /* the signed offset, if it has none; else empty */
} Term;

/* `text` is trimmed. Returns NULL if it parses, else what is wrong with it. */
const char *term_parse(Arena *arena, String text, Term *term);

/* Returns NULL after adding an error that has no location. */
const Value *term_evaluate(Arena *arena, const Term *term, const ExpressionScope *scope,
                           Error *error);

#endif
