/* value_source.h: how an input gets its value. Graph defaults, layers, `inject` and the `values`
 * of a step all decode into one struct.
 *
 * Everything here is copied by assignment; what a copy points to is shared and read-only. */
#ifndef AAT_PROJECT_VALUE_SOURCE_H
#define AAT_PROJECT_VALUE_SOURCE_H

#include "lang/predicate.h"
#include "project/types.h"

/* `step.name`, split at the first dot. */
typedef struct {
    const char *step; /* NULL if unset. In a default it names a node, until a plan binds it */
    const char *name; /* the output or input; NULL only for a whole named selection */
    Location location;
} StepReference;

typedef struct {
    const Value *written;         /* NULL if unset */
    const Expression *expression; /* NULL if no string in `written` holds one */
} Literal;

typedef LIST(Literal) Literals;

typedef enum {
    STRATEGY_UNSET, /* see selection_strategy */
    STRATEGY_FIRST,
    STRATEGY_LAST,
    STRATEGY_INDEX,
    STRATEGY_RANDOM,
    STRATEGY_MIN,
    STRATEGY_MAX,
    STRATEGY_MATCH,
} SelectionStrategy;

typedef enum { TIE_UNSET, TIE_FIRST, TIE_FAIL } TiePolicy;

/* Picks one element of an array: a named selection, or the inline `select` of an input. */
typedef struct {
    const char *name;   /* NULL if inline */
    StepReference from; /* only if named; an inline one reads its ValueSource's */
    SelectionStrategy strategy;
    const Predicate *filter;
    const char *field; /* only if inline */
    const char *sort_field;
    int64_t index;
    TiePolicy on_tie;
    Location location;
} Selection;

typedef LIST(Selection) Selections;

typedef enum { POOL_UNSET, POOL_RANDOM, POOL_SEQUENTIAL } PoolStrategy; /* unset is random */

typedef enum { ORIGIN_PLAN, ORIGIN_GRAPH, ORIGIN_LAYER } Origin;

typedef struct {
    Literal literal;
    Literals pool;
    const char *pool_ref; /* see domain_pool */
    PoolStrategy pool_strategy;
    const Predicate *constraint;
    StepReference from;
    const Selection *select;
    StepReference from_selection; /* `step` is the selection's name, and `name` the field or NULL */
    const char *from_resolved;
    StepReference from_input;
    bool raw, locked;

    Origin origin;
    const char *layer; /* for ORIGIN_LAYER: the layer that last set it */

    /* Why a default cannot be used: an expression in it does not parse, or its keys clash. That is
     * a warning where it is declared, and must be an error in a plan that takes the default. */
    const char *defect;
    Location location;
} ValueSource;

/* The three contexts; the target is a ValueSource. Each checks the keys that exclude each other,
 * but not what a reference names, nor shapes. Null and `{}` give an empty source. */
Decode decode_step_value;    /* a bare list is a literal; all keys */
Decode decode_default_value; /* a bare list is a pool; the keys of a default */
Decode decode_inject_value;  /* a bare list is a literal; the keys of a default */

/* Selections: a step's `selections` mapping, sorted by name. */
Decode decode_named_selections;

/* For tables that hold a part of these. */
Decode decode_step_reference;     /* StepReference */
Decode decode_selection_strategy; /* SelectionStrategy */
Decode decode_tie_policy;         /* TiePolicy */

/* Parses the expressions in `written`, at any depth. */
bool literal_compile(Arena *arena, const Value *written, Literal *literal, Error *error);

/* Splits `text`. False if it is not `step.name`. */
bool step_reference_parse(Arena *arena, const char *text, Location location,
                          StepReference *reference);
const char *step_reference_text(Arena *arena, const StepReference *reference);

/* Whether it has a literal, a pool or any reference. One that has none is an empty entry in a
 * step, and no default in a graph. */
bool value_source_has_source(const ValueSource *source);

/* A literal with no pool, reference, `select` or `constraint`. */
bool value_source_is_plain_literal(const ValueSource *source);

/* The shape check on the literal and each pool entry; a raw value is exempt. With a NULL `error`
 * it only answers. */
bool value_source_check_shape(const ValueSource *source, const DataType *type, const char *subject,
                              Error *error);

/* The strategy in force: as written, else `match` for an inline filter, else `first`. */
SelectionStrategy selection_strategy(const Selection *selection);

/* What `min` and `max` compare: `sortField`, else `field`. May be NULL. */
const char *selection_compared_field(const Selection *selection);

/* The rules that need only the selection: `match` has a filter, `min` and `max` have a field, and
 * only they have `onTie`. Decoding leaves these out, since a recipe may still change it. */
bool selection_check(const Selection *selection, Error *error);

/* "" for the unset ones. */
const char *selection_strategy_name(SelectionStrategy strategy);
const char *tie_policy_name(TiePolicy policy);

typedef enum {
    FORM_STEP,    /* what decode_step_value reads, as short as it can be */
    FORM_DEFAULT, /* what decode_default_value reads */
    FORM_ARCHIVE, /* always a mapping, with the literal under `default` */
} ValueForm;

const Value *value_source_encode(Arena *arena, const ValueSource *source, ValueForm form);
const Value *selection_encode(Arena *arena, const Selection *selection);

#endif
