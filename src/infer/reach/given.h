/* given.h: values that the user has given for fields, by their names. Pure. */
#ifndef AAT_INFER_REACH_GIVEN_H
#define AAT_INFER_REACH_GIVEN_H

#include "operation/operation.h"

typedef struct {
    const char *operation; /* its name; NULL for all */
    const char *name;      /* as the spec spells it; or the dotted path to it in a body */
    const Value *value;    /* may hold expressions */

    /* It is always sent, unless it would be what a write changes or deletes. Else it is only the
     * first to be tried, and counts as older data. */
    bool is_binding;
} GivenValue;

typedef LIST(GivenValue) GivenValues;

/* One call that is known to have worked, such as a recorded one. */
typedef struct {
    const Operation *operation;
    GivenValues values; /* all that it sent; none is binding */
    Operations after;   /* the writes that came before it, the nearest first */
    bool is_users; /* a step of the user's project: it is tried first, and its values count as given
                    */
} Precedent;

typedef LIST(Precedent) Precedents;

/* A URL, a form, a header and an expression give only text; and a string's ID may look like a
 * number. */
const Value *field_as_declared(Arena *arena, const RequestField *field, const Value *value);

/* `field` is a FIELD_VALUE of `operation`. */
bool given_matches(const GivenValue *given, const Operation *operation, const RequestField *field);

/* The binding value for a field: one for that operation before one for all, and the later of two.
 * NULL if there is none. */
const Value *given_binding(const GivenValues *all, const Operation *operation,
                           const RequestField *field);

/* Whether a value was given for just that place: by its operation, or by a dotted path. */
bool given_names_path(const GivenValues *all, const Operation *operation,
                      const RequestField *field);

/* The name by which a value would be given for just that field: "owner.email". */
const char *given_name_of(Arena *arena, const RequestField *field);

#endif
