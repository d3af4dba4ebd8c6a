#include "fuzz/families/vary/invent.h"

#include "data/number.h"
#include "fuzz/families/vary/meaning.h"
#include "operation/fields.h"
#include "operation/parts.h"

SampleOptions invent_options(Arena *arena, const Survey *survey, const Site *site) {
    Random *random = ARENA_NEW(arena, Random);
    *random = random_derive(0, string_of(site->label), 0);
    return (SampleOptions){.size = SAMPLE_MINIMAL,
                           .direction = SCHEMA_IN_REQUEST,
                           .random = random,
                           .use_examples = true,
                           .examples =
                               site->kind == SITE_ROOT ? site->carrier->parameter.examples : NULL,
                           .use_names = true,
                           .name = site->name,
                           .now = survey->basis->now};
}

/* Letters stay and digits are drawn anew, so ord_12 keeps its prefix and a UUID its shape. */
static const Value *unknown_like(Arena *arena, const Value *known, Random *random) {
    String large = string_concat(arena, STRING("19"), random_text(arena, random, "0123456789", 8));
    if (value_is(known, VALUE_NUMBER))
        return value_number(arena, large);
    String text = value_as_string(known);
    if (string_is(guess_format(arena, STRING(""), text), "uuid"))
        return value_string(arena, random_uuid(arena, random));
    if (number_is_decimal(text))
        return value_string(arena, large);
    size_t stem = string_find_byte(text, '_', 0);
    stem = stem == NOT_FOUND ? 0 : stem + 1;
    size_t length = text.length - stem < 12 ? 12 : text.length - stem;
    return value_string(arena,
                        string_concat(arena, string_slice(text, 0, stem),
                                      random_text(arena, random, "abcdef0123456789", length)));
}

static const Value *unknown_id(Arena *arena, const Schema *schema, const Value *known,
                               Random *random) {
    const Value *id = unknown_like(arena, known, random);
    if (id->kind == VALUE_NUMBER || schema_accepts(arena, schema, id, SCHEMA_IN_REQUEST))
        return id;
    SampleOptions options = {.direction = SCHEMA_IN_REQUEST, .random = random};
    const Value *fitting = schema_sample(arena, schema, &options);
    return value_as_string(fitting).length >= 8 ? fitting : id;
}

const Value *invent_unknown_id(Arena *arena, const Site *site) {
    Random random = random_derive(1, string_of(site->label), 0);
    return unknown_id(arena, site->field->schema, site->base, &random);
}

static const Value *replace_ids(Arena *arena, const RequestField *field, const Value *value,
                                bool is_reference, Random *random) {
    is_reference = is_reference || field_is_for_ids(arena, field);
    if (value_has_text(value))
        return is_reference && !schema_view(field->schema)->enumeration
                   ? unknown_id(arena, field->schema, value, random)
                   : value;
    if (value_count(value) == 0)
        return value;
    Value *copy = value_copy_shallow(arena, value);
    for (size_t i = 0; i < copy->count; i++) {
        if (copy->kind == VALUE_ARRAY) {
            copy->items[i] = replace_ids(arena, field_element(arena, field, i), copy->items[i],
                                         is_reference, random);
            continue;
        }
        Member *member = &copy->members[i];
        member->value = replace_ids(arena, field_member(arena, field, member->key), member->value,
                                    false, random);
    }
    return copy;
}

const Value *invent_without_real_ids(Arena *arena, const Survey *survey, const Site *site,
                                     const Value *value) {
    if (!survey->writes || !value)
        return value;
    Random random = random_derive(2, string_of(site->label), 0);
    return replace_ids(arena, site->field, value, site->is_reference, &random);
}

const Value *invent_value(Arena *arena, const Survey *survey, const Site *site,
                          const SampleOptions *options) {
    const Value *value = schema_sample_attempt(arena, site->field->schema, options, NULL);
    return invent_without_real_ids(arena, survey, site, value);
}

int leap_year_from(int year) {
    while (year % 4 != 0 || (year % 100 == 0 && year % 400 != 0))
        year++;
    return year;
}
