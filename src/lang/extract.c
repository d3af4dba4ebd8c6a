#include "lang/extract.h"

#include "base/excerpt.h"
#include "data/json.h"
#include "lang/transform.h"

static const JsonPath *compile_path(Arena *arena, const Value *scalar, Error *error) {
    if (scalar->kind != VALUE_NULL && scalar->kind != VALUE_ARRAY && scalar->kind != VALUE_OBJECT)
        return json_path_compile(arena, value_spelling(scalar), JSON_PATH_REWRITTEN,
                                 scalar->location, error);
    error_set(error, scalar->location, "a path must be text, not %s", value_describe(scalar));
    if (scalar->kind == VALUE_NULL)
        error_hint(error, "quote a path that starts with #, which YAML reads as a comment");
    return NULL;
}

static const char *rule_conflict(const ExtractRule *rule) {
    if (rule->header && (rule->path || rule->fields))
        return "header cannot be combined with path or fields";
    if (!rule->header && !rule->path)
        return "it needs a path or a header";
    if (rule->optional && rule->fallback)
        return "optional cannot be combined with default";
    if (rule->fields && rule->fields->kind != VALUE_OBJECT)
        return "fields must be a mapping of names to paths";
    if (rule->fields && rule->fallback && rule->fallback->kind != VALUE_ARRAY)
        return "with fields, default must be a list";
    return NULL;
}

bool extract_rule_compile(Arena *arena, ExtractRule *rule, Error *error) {
    size_t errors = error->error_count;
    rule->path = value_is_unset(rule->path) ? NULL : rule->path;
    rule->fields = value_is_empty(rule->fields) ? NULL : rule->fields;
    rule->fallback = value_is_unset(rule->fallback) ? NULL : rule->fallback;
    rule->header = rule->header && *rule->header ? rule->header : NULL;
    const char *conflict = rule_conflict(rule);
    if (conflict)
        return error_set(error, rule->location, "extract rule %s: %s",
                         text_quote(error->arena, rule->name), conflict);
    if (rule->path)
        rule->compiled_path = compile_path(arena, rule->path, error);
    rule->compiled_fields.count = 0;
    VALUE_EACH_MEMBER (member, rule->fields) {
        ExtractField field = {string_to_text(arena, member->key),
                              compile_path(arena, member->value, error), member_location(member)};
        LIST_PUSH(arena, &rule->compiled_fields, field);
    }
    return error->error_count == errors;
}

static bool rules_read_body(const Template *template) {
    LIST_EACH (const ExtractRule, rule, &template->extract)
        if (rule->compiled_path)
            return true;
    return false;
}

static const Value *read_header(Arena *arena, const ExtractRule *rule,
                                const ExtractSource *source) {
    String text;
    if (!response_header(arena, source->response, string_of(rule->header), &text))
        return NULL;
    const Value *value = value_string(arena, text);
    return source->convert ? source->convert(source->state, arena, rule->name, value) : value;
}

static const Value *rebuild_elements(Arena *arena, const ExtractRule *rule, const Value *array) {
    Value *rebuilt = value_array(arena);
    VALUE_EACH_ITEM (element, array) {
        Value *flat = value_object(arena);
        LIST_EACH (const ExtractField, field, &rule->compiled_fields)
            value_add(arena, flat, field->name, json_path_get(arena, field->path, element));
        value_push(arena, rebuilt, flat);
    }
    return rebuilt;
}

static bool fail_rule(const ExtractRule *rule, const char *problem, Error *error) {
    String place = rule->header ? string_of(rule->header) : json_path_text(rule->compiled_path);
    return error_fail(error, "cannot extract output %s: %s %s %s",
                      text_quote(error->arena, rule->name), rule->header ? "header" : "path",
                      string_quote(error->arena, place), problem);
}

static bool apply_rule(Arena *arena, const ExtractRule *rule, const ExtractSource *source,
                       Value *outputs, Error *error) {
    const Value *value = rule->header ? read_header(arena, rule, source)
                                      : json_path_get(arena, rule->compiled_path, source->body);
    if (value_is_unset(value) && rule->fallback)
        value = rule->fallback;
    else if (!value)
        return rule->optional || fail_rule(rule, "was not found in the response", error);
    else if (rule->fields && value->kind != VALUE_ARRAY)
        return fail_rule(rule,
                         text_format(arena, "gave a JSON %s, not the array that fields needs",
                                     value_kind_name(value->kind)),
                         error);
    else if (rule->fields)
        value = rebuild_elements(arena, rule, value);
    value_add(arena, outputs, rule->name, value);
    return true;
}

static bool fail_not_json(Arena *arena, String body, Error *error) {
    if (body.length == 0)
        return error_fail(error, "cannot extract outputs: the response body is empty, not JSON");
    Error cause = {.arena = arena};
    json_parse(arena, body, &cause);
    return error_fail(error,
                      "cannot extract outputs: the response body is not valid JSON (%s); it "
                      "starts %s",
                      error_message(arena, &cause), string_quote(arena, excerpt_of(body, 40)));
}

bool extract_outputs(Arena *arena, const Template *template, const ExtractSource *source,
                     Value **outputs, Error *error) {
    bool extracted = true;
    *outputs = value_object(arena);
    /* A sample is not broken JSON: it has no fields, which only a required output minds. */
    bool is_sample = source->response->is_sample;
    if (!source->body && !is_sample && rules_read_body(template))
        extracted = fail_not_json(arena, source->response->body, error);
    LIST_EACH (const ExtractRule, rule, &template->extract)
        if (rule->header || source->body || is_sample)
            extracted = apply_rule(arena, rule, source, *outputs, error) && extracted;
    if (!extracted || !template->transform)
        return extracted;
    Value *transformed = transform_run(arena, template->transform, *outputs, source, error);
    if (transformed)
        *outputs = transformed;
    return transformed != NULL;
}
