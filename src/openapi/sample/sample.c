/* Chooses how to fill one slot: an example, a member, a branch, or a value built for its type. */
#include "base/utf8.h"
#include "openapi/sample/sampler.h"
#include "openapi/schema/compiled.h"

enum { RETRY_BUDGET = 4000, WORK_LIMIT = 140000, DEPTH_LIMIT = 48, RANDOM_RETRIES = 4 };

bool sampler_has_time(const Sampler *sampler) {
    return sampler->work < RETRY_BUDGET;
}

bool sampler_accepts(const Sampler *sampler, const Slot *slot, const Value *value) {
    SchemaDirection direction = sampler->options->direction;
    if (slot->exact_size == NOT_FOUND)
        return schema_accepts(sampler->arena, slot->schema, value, direction);
    Validation validation = {0};
    schema_validate(sampler->arena, slot->schema, value, direction, "", &validation);
    LIST_EACH (const Violation, violation, &validation.violations)
        if (violation->path[0] ||
            !string_starts_with(string_of(violation->message), STRING("must have at ")))
            return false;
    return true;
}

const Schema *sample_merge(const Schema *first, const Schema *second) {
    if (!first)
        return second;
    const Schema *pair[] = {first, second};
    pthread_mutex_lock(&first->store->lock);
    const Schema *merged = schema_store_merge(first->store, &(Schemas){pair, 2, 2});
    pthread_mutex_unlock(&first->store->lock);
    return merged;
}

static size_t recursion_count(const Slot *slot) {
    size_t count = 0;
    for (const Slot *outer = slot->parent; outer; outer = outer->parent)
        count += slot->schema && (outer->schema == slot->schema ||
                                  (slot->view->name && outer->view->name == slot->view->name));
    return count;
}

bool slot_is_recursive(const Slot *slot) {
    return recursion_count(slot) > 0;
}

static size_t first_choice(Sampler *sampler, const Slot *slot, size_t count) {
    return slot->size == SAMPLE_RANDOM ? random_below(sampler->random, count) : slot->variant;
}

static const Value *pick_example(Sampler *sampler, const Slot *slot, const Value *examples) {
    size_t count = value_count(examples);
    size_t first = count ? first_choice(sampler, slot, count) : 0;
    for (size_t i = 0; i < count; i++) {
        const Value *example = value_at(examples, (first + i) % count);
        if (!value_is_unset(example) && sample_is_harmless(example) &&
            sampler_accepts(sampler, slot, example))
            return example;
    }
    return NULL;
}

static const Value *find_example(Sampler *sampler, const Slot *slot) {
    if (!sampler->options->use_examples || slot->variant || slot->exact_size != NOT_FOUND ||
        (slot->size == SAMPLE_RANDOM && random_below(sampler->random, 3)))
        return NULL;
    const Value *example =
        slot->parent ? NULL : pick_example(sampler, slot, sampler->options->examples);
    /* An object's example is neither the least nor all that it can hold. */
    if (example || (slot->view->properties.count &&
                    (slot->size == SAMPLE_MINIMAL || slot->size == SAMPLE_FULL)))
        return example;
    example = pick_example(sampler, slot, slot->view->examples);
    const Value *usual = slot->view->default_value;
    if (!example && !value_is_empty(usual) && sample_is_harmless(usual) &&
        sampler_accepts(sampler, slot, usual))
        return usual;
    return example;
}

static Sample pick_member(Sampler *sampler, const Slot *slot) {
    const Value *members = slot->view->enumeration;
    size_t first = first_choice(sampler, slot, members->count);
    Sample sample = {members->count ? members->items[0] : value_null()};
    for (size_t i = 0; i < members->count; i++) {
        const Value *member = members->items[(first + i) % members->count];
        if (!sampler_accepts(sampler, slot, member))
            continue;
        sample = (Sample){member, true};
        if (!value_is_empty(member))
            break;
    }
    return sample;
}

static Slot with_schema(const Slot *slot, const Schema *schema) {
    Slot other = *slot;
    other.schema = schema;
    other.view = schema_view(schema);
    return other;
}

/* Branches that lead back to a schema around this slot are tried last. */
static Sample pick_branch(Sampler *sampler, const Slot *slot) {
    const Schemas *branches = &slot->view->branches;
    size_t first = first_choice(sampler, slot, branches->count);
    Sample best = {0};
    for (size_t i = 0; i < 2 * branches->count && sampler->work < WORK_LIMIT; i++) {
        Slot branch = with_schema(slot, branches->items[(first + i) % branches->count]);
        if (slot_is_recursive(&branch) != (i >= branches->count))
            continue;
        branch.depth++;
        Sample sample = sample_slot(sampler, &branch);
        if (sample.valid)
            return sample;
        best = best.value ? best : sample;
    }
    return best.value ? best : (Sample){value_null()};
}

static Sample build(Sampler *sampler, const Slot *slot, SchemaType type) {
    sampler->work++;
    Sample sample = {value_null(), true};
    if (type == SCHEMA_OBJECT)
        sample = sample_object(sampler, slot);
    else if (type == SCHEMA_ARRAY)
        sample = sample_array(sampler, slot);
    else if (type == SCHEMA_INTEGER || type == SCHEMA_NUMBER)
        sample.value = sample_number(sampler, slot, type == SCHEMA_INTEGER);
    else if (type == SCHEMA_BOOLEAN)
        sample.value = value_boolean(first_choice(sampler, slot, 2) % 2 == 1);
    else if (type != SCHEMA_NULL)
        sample.value = sample_string(sampler, slot);
    return sample;
}

/* The schema with the `then`, `else` and dependent schemas that `value` brings into force. */
static const Schema *with_consequences(const Sampler *sampler, const Slot *slot,
                                       const Value *value) {
    const Schema *merged = slot->schema;
    LIST_EACH (const Schema *const, each, &slot->view->parts) {
        const Schema *part = *each;
        const Schema *consequence = NULL;
        if (part->condition)
            consequence =
                schema_accepts(sampler->arena, part->condition, value, sampler->options->direction)
                    ? part->then
                    : part->otherwise;
        if (consequence)
            merged = sample_merge(merged, consequence);
        LIST_EACH (const PropertyDependency, dependency, &part->dependencies)
            if (dependency->schema && value_member(value, dependency->property))
                merged = sample_merge(merged, dependency->schema);
    }
    return merged;
}

/* For a value whose parts are valid but which as a whole is not. */
static Sample build_again(Sampler *sampler, const Slot *slot, SchemaType type, Sample refused) {
    const Schema *stricter = with_consequences(sampler, slot, refused.value);
    if (stricter != slot->schema && sampler_has_time(sampler)) {
        Slot other = with_schema(slot, stricter);
        other.depth++;
        Sample sample = sample_slot(sampler, &other);
        if (sample.valid)
            return sample;
    }
    static const SampleSize sizes[] = {SAMPLE_MINIMAL, SAMPLE_TYPICAL, SAMPLE_FULL};
    for (size_t i = 0; i < COUNT_OF(sizes) + RANDOM_RETRIES && sampler_has_time(sampler); i++) {
        Slot other = *slot;
        other.size = i < COUNT_OF(sizes) ? sizes[i] : SAMPLE_RANDOM;
        other.variant += type == SCHEMA_OBJECT ? 0 : i + 1;
        Sample sample = build(sampler, &other, type);
        if (sample.valid && sampler_accepts(sampler, slot, sample.value))
            return sample;
    }
    return refused;
}

static Sample build_checked(Sampler *sampler, const Slot *slot, SchemaType type) {
    Sample sample = build(sampler, slot, type);
    if (!sample.valid || sampler_accepts(sampler, slot, sample.value))
        return sample;
    return build_again(sampler, slot, type, (Sample){sample.value, false});
}

static Sample build_any_type(Sampler *sampler, const Slot *slot) {
    const SchemaView *view = slot->view;
    Sample sample = build_checked(sampler, slot, view->type);
    bool declared = view->type == SCHEMA_ANY_TYPE || (view->types | SCHEMA_NULL) != SCHEMA_ANY_TYPE;
    for (unsigned type = SCHEMA_OBJECT; type > SCHEMA_NULL && !sample.valid; type >>= 1) {
        if (!declared || type == view->type || !(view->types & type) ||
            slot->exact_size != NOT_FOUND)
            continue;
        Sample other = build_checked(sampler, slot, (SchemaType)type);
        sample = other.valid ? other : sample;
    }
    return sample;
}

Sample sample_slot(Sampler *sampler, const Slot *slot) {
    const SchemaView *view = slot->view;
    Sample sample = {find_example(sampler, slot), true};
    if (sample.value)
        return sample;
    if (++sampler->work >= WORK_LIMIT || slot->depth > DEPTH_LIMIT || !view->types ||
        recursion_count(slot) > (view->nullable ? 0 : 1))
        sample =
            (Sample){view->type == SCHEMA_OBJECT ? value_object(sampler->arena) : value_null()};
    else if (view->enumeration)
        sample = pick_member(sampler, slot);
    else if (view->branches.count)
        sample = pick_branch(sampler, slot);
    else
        sample = build_any_type(sampler, slot);
    if (!sample.valid && view->nullable && slot->parent)
        return (Sample){value_null(), true};
    return sample;
}

static Sample sample_root(Arena *arena, const Schema *schema, const SampleOptions *options,
                          size_t exact_size) {
    Random fixed = random_create(1);
    Sampler sampler = {arena, options, options->random ? options->random : &fixed};
    Slot slot = {NULL,          schema,        schema_view(schema),
                 options->name, options->size, .exact_size = exact_size};
    return sample_slot(&sampler, &slot);
}

const Value *schema_sample_attempt(Arena *arena, const Schema *schema, const SampleOptions *options,
                                   bool *valid) {
    Sample sample = sample_root(arena, schema, options, NOT_FOUND);
    /* The optional parts may have used up the budget that a required one needed. */
    if (!sample.valid && options->size != SAMPLE_MINIMAL) {
        SampleOptions least = *options;
        least.size = SAMPLE_MINIMAL;
        Sample smaller = sample_root(arena, schema, &least, NOT_FOUND);
        sample = smaller.valid ? smaller : sample;
    }
    if (valid)
        *valid = sample.valid;
    return sample.value;
}

const Value *schema_sample(Arena *arena, const Schema *schema, const SampleOptions *options) {
    bool valid;
    const Value *value = schema_sample_attempt(arena, schema, options, &valid);
    return valid ? value : NULL;
}

const Value *schema_sample_of_size(Arena *arena, const Schema *schema, const SampleOptions *options,
                                   size_t size) {
    Sample sample = sample_root(arena, schema, options, size);
    bool fits = sample.value->kind == VALUE_STRING
                    ? utf8_length(sample.value->text) == size
                    : sample.value->kind == VALUE_ARRAY && sample.value->count == size;
    return sample.valid && fits ? sample.value : NULL;
}
