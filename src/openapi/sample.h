/* sample.h: makes values that fit a schema. The same options and draws give the same value.
 *
 * Hosts, URLs and e-mail addresses are under .example or .invalid, and IP addresses in the
 * documentation ranges, unless the schema enumerates them. Size and time are bounded for any
 * schema, recursive ones too. Pure and thread-safe; a result may share parts with the document. */
#ifndef AAT_OPENAPI_SAMPLE_H
#define AAT_OPENAPI_SAMPLE_H

#include "base/random.h"
#include "openapi/schema.h"

typedef enum {
    SAMPLE_MINIMAL, /* only what is required; an array has one element where it may */
    SAMPLE_TYPICAL, /* also the optional scalars of the top level, and what has an example */
    SAMPLE_FULL,    /* every property, as deep as a bounded size allows */
    SAMPLE_RANDOM,  /* any branch, member, length and subset of the optional properties */
} SampleSize;

typedef struct {
    SampleSize size;
    SchemaDirection direction; /* a request leaves out readOnly properties */
    Random *random;            /* NULL for fixed draws. Free text differs from draw to draw */
    bool use_examples;         /* prefer the examples and defaults that are valid and harmless */
    const Value *examples;     /* a parameter's or body's own, tried first; an array or NULL */
    bool use_names;            /* let `email`, `color` or `endsAt` shape a value left open */
    String name;               /* of the field or parameter itself */
    int64_t now;               /* Unix seconds that dates lie near; 0 for a fixed day in 2030 */
} SampleOptions;

/* A value that the validator accepts, or NULL if none was found. A NULL schema allows anything. */
const Value *schema_sample(Arena *arena, const Schema *schema, const SampleOptions *options);

/* Never NULL: the best attempt, for schemas that contradict themselves. `valid` may be NULL. */
const Value *schema_sample_attempt(Arena *arena, const Schema *schema, const SampleOptions *options,
                                   bool *valid);

/* A string of exactly `size` code points or an array of `size` elements, which fits the schema in
 * everything but perhaps its size. NULL if none was found, or for another type. */
const Value *schema_sample_of_size(Arena *arena, const Schema *schema, const SampleOptions *options,
                                   size_t size);

/* Whether no URL, e-mail address, host name or IP address in the value could be a real one. */
bool sample_is_harmless(const Value *value);

#endif
