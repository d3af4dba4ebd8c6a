/* The keywords for arrays and objects. */
#include <stdlib.h>

#include "data/number.h"
#include "openapi/schema/validator.h"

typedef struct {
    uint64_t hash;
    size_t index;
} HashedItem;

static void mark(const Visit *visit, size_t index) {
    if (visit->evaluated)
        visit->evaluated[index] = true;
}

static bool apply(const Visit *visit, const Schema *schema, size_t index) {
    mark(visit, index);
    return visit_child(visit, schema, index, visit->quiet);
}

/* Over the significant digits, so that 1.50 and 15e-1 agree; the double adds the magnitude. */
static uint64_t hash_number(String number) {
    uint64_t hash = 0;
    uint64_t significant = 0;
    for (size_t i = 0; i < number.length && ascii_lower(number.bytes[i]) != 'e'; i++) {
        if (!ascii_is_digit(number.bytes[i]))
            continue;
        hash = hash * 31 + (uint64_t)(number.bytes[i] - '0');
        significant = number.bytes[i] == '0' ? significant : hash;
    }
    double magnitude = number_to_double(number) + 0.0;
    return significant ^ string_hash(BYTES_OF(magnitude));
}

/* Equal values have equal hashes. */
static uint64_t hash_value(const Value *value) {
    if (value->kind == VALUE_STRING)
        return string_hash(value->text);
    if (value->kind == VALUE_NUMBER)
        return hash_number(value->text);
    uint64_t hash = value->kind * 2U + value_is_true(value);
    VALUE_EACH_ITEM (item, value)
        hash = hash * 1000003 + hash_value(item);
    VALUE_EACH_MEMBER (member, value)
        hash += (string_hash(member->key) | 1) * (hash_value(member->value) + 1);
    return hash;
}

static int compare_hashed(const void *left, const void *right) {
    const HashedItem *a = left;
    const HashedItem *b = right;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static bool check_unique(const Visit *visit) {
    const Value *array = visit->value;
    HashedItem *hashed = ARENA_ARRAY(visit->validator->arena, HashedItem, array->count);
    for (size_t i = 0; i < array->count; i++)
        hashed[i] = (HashedItem){hash_value(array->items[i]), i};
    qsort(hashed, array->count, sizeof *hashed, compare_hashed);
    for (size_t i = 0; i < array->count; i++)
        for (size_t k = i + 1; k < array->count && hashed[k].hash == hashed[i].hash; k++)
            if (value_equal(array->items[hashed[i].index], array->items[hashed[k].index]))
                return visit_fail(visit, "must not repeat an element: [%zu] equals [%zu]",
                                  hashed[k].index, hashed[i].index);
    return true;
}

static bool check_contains(const Visit *visit) {
    size_t doubts = visit->validator->doubts;
    size_t matches = 0;
    for (size_t i = 0; i < visit->value->count; i++) {
        if (visit_child(visit, visit->schema->contains, i, true)) {
            mark(visit, i);
            matches++;
        }
    }
    SchemaRange wanted = visit->schema->contains_count;
    if (visit->validator->doubts != doubts)
        wanted.max = SCHEMA_UNBOUNDED;
    return visit_check_size(visit, wanted, matches, "element that fits `contains`",
                            "elements that fit `contains`");
}

bool validate_array(const Visit *visit) {
    const Schema *schema = visit->schema;
    size_t count = visit->value->count;
    bool valid = visit_check_size(visit, schema->item_count, count, "element", "elements");
    for (size_t i = 0; i < count && (valid || !visit_is_quiet(visit)); i++) {
        const Schema *item =
            i < schema->prefix_items.count ? schema->prefix_items.items[i] : schema->items;
        if (!item)
            break;
        valid = apply(visit, item, i) && valid;
    }
    if (!valid && visit_is_quiet(visit))
        return false;
    if (schema->contains)
        valid = check_contains(visit) && valid;
    if (schema->unique_items && count > 1)
        valid = check_unique(visit) && valid;
    return valid;
}

/* The `readOnly` may be in any schema that applies to the object, not only beside `required`. */
static bool is_excused(const Visit *visit, String name) {
    SchemaDirection direction = visit->validator->direction;
    if (direction == SCHEMA_EITHER_WAY)
        return false;
    for (const Visit *outer = visit; outer; outer = outer->outer) {
        const SchemaProperty *property = schema_property(schema_view(outer->schema), name);
        if (property && !schema_property_travels(property, direction))
            return true;
    }
    return false;
}

/* Names mostly come in the order of the members, so each search starts where the last ended. */
static bool has_member_from(const Value *object, String name, size_t *start) {
    for (size_t tried = 0, at = *start; tried < object->count; tried++, at++) {
        at = at < object->count ? at : 0;
        if (string_equal(object->members[at].key, name)) {
            *start = at + 1;
            return true;
        }
    }
    return false;
}

static bool check_required(const Visit *visit) {
    bool valid = true;
    size_t start = 0;
    LIST_EACH (const String, name, &visit->schema->required) {
        if (has_member_from(visit->value, *name, &start) || is_excused(visit, *name))
            continue;
        valid = visit_fail_at(visit, *name, "is required");
        if (visit_is_quiet(visit))
            break;
    }
    return valid;
}

static bool check_member_name(const Visit *visit, String key) {
    Validator *validator = visit->validator;
    Visit name = {validator,    visit->schema->property_names, value_string(validator->arena, key),
                  visit->trail, .scope = visit->scope,         .quiet = true};
    return visit_run(&name) || visit_fail_at(visit, key, "has a name that is not allowed");
}

static bool check_member(const Visit *visit, size_t index) {
    const Schema *schema = visit->schema;
    String key = visit->value->members[index].key;
    const Schema *declared = schema->properties.count ? map_get(&schema->properties, key) : NULL;
    bool known = declared != NULL;
    bool valid = !declared || apply(visit, declared, index);
    LIST_EACH (const PatternProperty, property, &schema->pattern_properties) {
        RegexResult match = visit_match(visit, &property->pattern, key);
        if (match == REGEX_NO_MATCH)
            continue;
        known = true;
        valid = apply(visit, match == REGEX_MATCH ? property->schema : NULL, index) && valid;
    }
    if (!known && schema->additional)
        valid = apply(visit, schema->additional, index);
    if (schema->property_names)
        valid = check_member_name(visit, key) && valid;
    return valid;
}

bool validate_object(const Visit *visit) {
    size_t count = visit->value->count;
    bool valid =
        visit_check_size(visit, visit->schema->property_count, count, "property", "properties");
    valid = check_required(visit) && valid;
    for (size_t i = 0; i < count && (valid || !visit_is_quiet(visit)); i++)
        valid = check_member(visit, i) && valid;
    return valid;
}

bool validate_unevaluated(const Visit *visit) {
    const Schema *rest = visit->value->kind == VALUE_ARRAY ? visit->schema->unevaluated_items
                                                           : visit->schema->unevaluated_properties;
    bool valid = true;
    for (size_t i = 0; i < visit->value->count && (valid || !visit_is_quiet(visit)); i++)
        if (!visit->evaluated[i])
            valid = apply(visit, rest, i) && valid;
    return valid;
}
