#include "project/plan/shapes.h"

static const char *const type_names[] = {
    "", "status", "fieldExists", "fieldAbsent", "fieldEquals", "predicate", "schema", NULL,
};

const char *assertion_type_name(AssertionType type) {
    return type_names[type];
}

bool decode_literal(Decoder *decoder, const Value *value, void *target) {
    return value_is_unset(value) || literal_compile(decoder->arena, value, target, decoder->error);
}

static bool decode_subject_path(Decoder *decoder, const Value *value, void *target) {
    BodyPath *path = target;
    const char *text = NULL;
    if (!decode_text(decoder, value, (void *)&text))
        return false;
    if (!*text)
        return true;
    path->text = text;
    path->compiled = json_path_compile(decoder->arena, string_of(text), JSON_PATH_REWRITTEN,
                                       value->location, decoder->error);
    return path->compiled != NULL;
}

static bool decode_expr(Decoder *decoder, const Value *value, void *target) {
    return value_is_text(value, "") || decode_expanded_predicate(decoder, value, target);
}

static void finish_assertion(Decoder *decoder, const Value *value, void *target) {
    (void)value;
    Assertion *assertion = target;
    if (assertion->type != ASSERTION_STATUS || !assertion->expect ||
        status_pattern_parse(assertion->expect, &assertion->status))
        return;
    error_set(decoder->error, assertion->expect->location, "\"expect\" is not a status");
    error_hint(decoder->error, "write one code (201), class (2xx) or gRPC name (NOT_FOUND)");
}

static void finish_override_assertion(Decoder *decoder, const Value *value, void *target) {
    Assertion *assertion = target;
    if (assertion->type == ASSERTION_PREDICATE && !assertion->predicate &&
        value_is(assertion->expect, VALUE_STRING)) {
        decode_expr(decoder, assertion->expect, (void *)&assertion->predicate);
        assertion->expect = NULL;
    }
    finish_assertion(decoder, value, target);
}

static const Field assertion_fields[] = {
    {"type", decode_choice, offsetof(Assertion, type), FIELD_REQUIRED, type_names},
    {"expect", decode_any, offsetof(Assertion, expect)},
    {"path", decode_subject_path, offsetof(Assertion, path)},
    {"value", decode_literal, offsetof(Assertion, value)},
    {"expr", decode_expr, offsetof(Assertion, predicate)},
    {"raw", decode_boolean, offsetof(Assertion, raw)},
    {"ref", decode_unused_text, 0, FIELD_HIDDEN},
    FIELD_LOCATION(Assertion, location),
    {0},
};

static const Shape assertion_shape = {"an assertion", sizeof(Assertion), assertion_fields,
                                      finish_assertion};

const Shape override_assertion_shape = {"an assertion", sizeof(Assertion), assertion_fields,
                                        finish_override_assertion};

static const Shape grouped_shape =
    SHAPE(Assertions, "a group of assertions",
          {"mechanical", decode_list, 0, .detail = &assertion_shape});

bool decode_assertions(Decoder *decoder, const Value *value, void *target) {
    if (value_get(value, "type")) {
        decode_mismatch(decoder, value, "a list");
        return error_hint(decoder->error, "start each assertion with \"- \"");
    }
    if (value_is(value, VALUE_OBJECT))
        return decode_shape(decoder, value, &grouped_shape, target);
    Decoder list = *decoder;
    list.field = &grouped_shape.fields[0];
    return decode_list(&list, value, target);
}
