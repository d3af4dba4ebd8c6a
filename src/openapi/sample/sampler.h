/* sampler.h: what the files that make samples share.
 *
 * A value is built from the schema's view and then shown to the validator, at every level; one that
 * is refused is built again in another way while the budget lasts. */
#ifndef AAT_OPENAPI_SAMPLE_SAMPLER_H
#define AAT_OPENAPI_SAMPLE_SAMPLER_H

#include "openapi/sample.h"

typedef struct {
    Arena *arena;
    const SampleOptions *options;
    Random *random;
    size_t work;     /* the values built so far, kept or not */
    size_t optional; /* the optional properties included so far */
} Sampler;

/* One place to fill. */
typedef struct Slot {
    const struct Slot *parent; /* the container's slot */
    const Schema *schema;
    const SchemaView *view;
    String name; /* of the field, or of the array that it is in */
    SampleSize size;
    size_t depth;
    size_t variant;    /* 0 for the first choice; others give other values */
    size_t exact_size; /* of a string or an array, or NOT_FOUND */
} Slot;

typedef struct {
    const Value *value; /* never NULL */
    bool valid;
} Sample;

/* sample.c */
Sample sample_slot(Sampler *sampler, const Slot *slot);
bool sampler_accepts(const Sampler *sampler, const Slot *slot, const Value *value);

/* Whether there is budget left for second tries and for optional parts. */
bool sampler_has_time(const Sampler *sampler);

/* A schema for values that fit both. `first` may be NULL. */
const Schema *sample_merge(const Schema *first, const Schema *second);

/* Whether a container around `slot` has its schema. */
bool slot_is_recursive(const Slot *slot);

/* containers.c. `valid` is false if a part that is needed could not be made. */
Sample sample_object(Sampler *sampler, const Slot *slot);
Sample sample_array(Sampler *sampler, const Slot *slot);

/* numbers.c, strings.c */
const Value *sample_number(Sampler *sampler, const Slot *slot, bool whole);
const Value *sample_string(Sampler *sampler, const Slot *slot);

/* hints.c: values that suit a format or a name. No bytes, or NULL, if there is no hint. */
String hint_for_format(Sampler *sampler, const Slot *slot, String format);
String hint_for_name(Sampler *sampler, const Slot *slot);
const char *hint_for_number(Sampler *sampler, const Slot *slot);

/* Letters and digits, starting with a letter. */
String sample_word(Sampler *sampler, size_t length);

#endif
