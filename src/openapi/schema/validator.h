/* validator.h: what the validator's files share. */
#ifndef AAT_OPENAPI_SCHEMA_VALIDATOR_H
#define AAT_OPENAPI_SCHEMA_VALIDATOR_H

#include "openapi/schema/compiled.h"

typedef struct {
    Arena *arena;
    SchemaDirection direction;
    const char *root;
    Validation *validation; /* NULL when only the answer is wanted */
    bool is_merge_patch, ignores_formats;
    size_t reported, format_misses;
    /* Counts what passed only because it could not be checked. `not`, `oneOf` and `if` must not
     * turn such a pass into a failure. */
    size_t doubts;
    size_t depth, combinations, unremembered;
    Map answers; /* by schema and value */
} Validator;

/* The way from the root to a value, on the stack; text is made only for a violation. */
typedef struct Trail {
    const struct Trail *parent;
    String key;
    size_t index; /* NOT_FOUND for a member */
} Trail;

/* The resources with dynamic anchors that were entered on the way here, innermost first. */
typedef struct DynamicScope {
    const struct DynamicScope *outer;
    const SchemaResource *resource;
} DynamicScope;

/* One schema applied to one value. */
typedef struct Visit {
    Validator *validator;
    const Schema *schema;
    const Value *value;
    const Trail *trail;
    const struct Visit *outer; /* the visit of the same value that led here, or NULL */
    const DynamicScope *scope;
    bool *evaluated; /* a mark for each member or element, if an `unevaluated` keyword waits */
    bool quiet;      /* stop at the first failure, and report nothing */
} Visit;

/* validate.c */
bool visit_run(Visit *visit);

/* Applies a schema to the member or element at `index`. */
bool visit_child(const Visit *parent, const Schema *schema, size_t index, bool quiet);

/* Whether a failure ends the visit, rather than being one of several to report. */
bool visit_is_quiet(const Visit *visit);

/* Report a violation at the value, or at its member `key`. Both return false. */
bool visit_fail(const Visit *visit, const char *format, ...) PRINTF_LIKE(2, 3);
bool visit_fail_at(const Visit *visit, String key, const char *message);

/* Reports that the value does not have its `format`. Returns true if formats are ignored. */
bool visit_miss_format(const Visit *visit, const char *wanted);

/* Notes that the value could not be checked. Returns true. */
bool visit_skip(const Visit *visit, const char *reason);

/* validate_scalar.c */
bool validate_type_and_members(const Visit *visit);
bool validate_number(const Visit *visit);
bool validate_string(const Visit *visit);

/* A pattern that is broken or runs out of steps gives REGEX_LIMIT_HIT, and is noted. */
RegexResult visit_match(const Visit *visit, const SchemaPattern *pattern, String text);
bool visit_check_size(const Visit *visit, SchemaRange range, size_t size, const char *noun,
                      const char *nouns);
bool visit_fail_type(const Visit *visit, unsigned types);
const char *validator_describe_members(Arena *arena, const Value *members);

/* validate_container.c */
bool validate_array(const Visit *visit);
bool validate_object(const Visit *visit);
bool validate_unevaluated(const Visit *visit);

/* validate_combined.c */
bool validate_combined(const Visit *visit);

/* Applies another schema to the same value. */
bool visit_also(const Visit *visit, const Schema *schema);

/* closest_branch.c: reports why the value fits none of `branches`. Returns false. */
bool report_closest_branch(const Visit *visit, const Schemas *branches);

#endif
