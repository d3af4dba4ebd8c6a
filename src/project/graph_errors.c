/* Decodes the rules that find an error inside a successful response. */
#include "project/graph_parts.h"

static const char *const rule_names[] = {"exists", "non-empty", "equals", NULL};

const char *error_rule_name(ErrorRuleKind kind) {
    return rule_names[kind];
}

static const char *find_path_flaw(String path) {
    for (size_t i = 0; i < path.length; i++) {
        unsigned char byte = (unsigned char)path.bytes[i];
        if (byte < ' ' || byte == 0x7f)
            return "holds an unprintable character";
        if (byte == '\\')
            i++;
        else if (byte == '.' && i + 1 == path.length)
            return "ends in a dot";
        else if (byte == '.' && path.bytes[i + 1] == '.')
            return "has two dots in a row";
    }
    return NULL;
}

const JsonPath *body_path_compile(Decoder *decoder, const Value *value) {
    String text = value_spelling(value);
    const char *flaw = find_path_flaw(text);
    if (!flaw)
        return json_path_compile(decoder->arena, text, JSON_PATH_AS_WRITTEN, value->location,
                                 decoder->error);
    error_set(decoder->error, value->location, "the path %s %s", string_quote(decoder->arena, text),
              flaw);
    return NULL;
}

static bool decode_body_path(Decoder *decoder, const Value *value, void *target) {
    BodyPath *path = target;
    if (!decode_filled_text(decoder, value, &path->text))
        return false;
    if (!path->text)
        return true;
    path->compiled = body_path_compile(decoder, value);
    return path->compiled != NULL;
}

static bool decode_status(Decoder *decoder, const Value *value, void *target) {
    int64_t status = 0;
    if (!decode_integer(decoder, value, &status))
        return false;
    if (status < 400 || status > 599)
        return decode_mismatch(decoder, value, "a status from 400 to 599");
    *(int *)target = (int)status;
    return true;
}

/* The target is the whole ErrorStatus. */
static bool decode_categories(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_mapping(decoder, value))
        return false;
    ErrorStatus *statuses = target;
    bool good = true;
    VALUE_EACH_MEMBER (member, value) {
        CategoryStatus entry = {.category = string_to_text(decoder->arena, member->key)};
        good &= decode_member(decoder, member, decode_status, &entry.status);
        LIST_PUSH(decoder->arena, &statuses->categories, entry);
    }
    return good;
}

const Shape error_status_shape =
    SHAPE(ErrorStatus, "errorStatus", {"status", decode_status, offsetof(ErrorStatus, status)},
          {"categories", decode_categories, 0});

static const Shape details_shape =
    SHAPE(ErrorRule, "the details of an error rule",
          {"message", decode_body_path, offsetof(ErrorRule, message)},
          {"code", decode_body_path, offsetof(ErrorRule, code)},
          {"category", decode_body_path, offsetof(ErrorRule, category)});

static void finish_rule(Decoder *decoder, const Value *value, void *target) {
    const ErrorRule *rule = target;
    if (rule->kind != RULE_EQUALS)
        return;
    if (!rule->value)
        error_set(decoder->error, value_location(value), "the rule equals needs a value");
    else if (rule->value->kind == VALUE_ARRAY || rule->value->kind == VALUE_OBJECT)
        error_set(decoder->error, rule->value->location,
                  "the rule equals compares a string, a number or a boolean, not %s",
                  value_describe(rule->value));
}

const Shape error_rule_shape = SHAPE_FINISHED(
    ErrorRule, "an error rule", finish_rule,
    {"path", decode_body_path, offsetof(ErrorRule, path), FIELD_REQUIRED},
    {"rule", decode_choice, offsetof(ErrorRule, kind), FIELD_REQUIRED, rule_names},
    {"value", decode_any, offsetof(ErrorRule, value)},
    {"details", decode_struct, 0, .detail = &details_shape},
    {"status", decode_status, offsetof(ErrorRule, status.status)},
    {"categories", decode_categories, offsetof(ErrorRule, status)},
    {"errorStatus", decode_struct, offsetof(ErrorRule, status), .detail = &error_status_shape},
    {"stale", decode_boolean, offsetof(ErrorRule, stale)}, FIELD_LOCATION(ErrorRule, location));
