/* predicate.h: conditions over the fields of an object: `total > 0 && state in ["new", "paid"]`.
 *
 * Numbers compare exactly at any size. A compiled predicate is read-only, so threads may share
 * it. */
#ifndef AAT_LANG_PREDICATE_H
#define AAT_LANG_PREDICATE_H

#include "lang/expression.h"

typedef struct Predicate Predicate;

typedef enum {
    PREDICATE_PLAIN,    /* {{...}} in a quoted string is text: constraints and cleanup `when` */
    PREDICATE_EXPANDED, /* it is an expression: assertions, filters and `repeat.until` */
} PredicateStrings;

/* Borrows `text`. Returns NULL and adds an error at `location` if it does not parse. */
const Predicate *predicate_compile(Arena *arena, String text, PredicateStrings strings,
                                   Location location, Error *error);

/* The predicate with its expressions replaced by their values, or itself if it has none. Expand
 * once, then test any number of subjects. Returns NULL and fills `error` on failure. */
const Predicate *predicate_expand(Arena *arena, const Predicate *predicate,
                                  const ExpressionScope *scope, Error *error);

/* Sets `*holds`. Returns false and fills `error` if the predicate cannot be evaluated on `subject`:
 * a field is missing, or operands do not fit. Strings that were not expanded are text. */
bool predicate_test(const Predicate *predicate, const Value *subject, bool *holds, Error *error);

/* As written; after predicate_expand, with the values in place. */
String predicate_text(const Predicate *predicate);

/* The fields that it reads, as written (`a.b`), and their first parts (`a`). Neither repeats. */
const NameList *predicate_fields(const Predicate *predicate);
const NameList *predicate_field_roots(const Predicate *predicate);

/* What the expressions in its strings refer to. */
const References *predicate_references(const Predicate *predicate);

#endif
