/* The validator's core: one visit, its limits, and the text of violations. */
#include "base/excerpt.h"
#include "data/number.h"
#include "openapi/schema/validator.h"

enum {
    VIOLATION_LIMIT = 100,
    DEPTH_LIMIT = 6 * NESTING_LIMIT,
    /* Shared schemas can be reached by exponentially many routes. Past this many combining visits
     * their answers are remembered; a small exchange never pays for that. */
    REMEMBER_AFTER = 2000,
    UNREMEMBERED_LIMIT = 2000000,
    SHOWN_KEY_LIMIT = 80,
};

typedef struct {
    const Schema *schema;
    const Value *value;
} Question;

typedef struct {
    Question question;
    bool valid, doubtful;
} Memo;

const char *schema_type_name(SchemaType type) {
    static const char *const names[] = {"null",   "boolean", "integer", "number",
                                        "string", "array",   "object"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (type == 1U << i)
            return names[i];
    return "any";
}

SchemaType schema_type_of(const Value *value) {
    switch (value ? value->kind : VALUE_NULL) {
    case VALUE_NULL:
        break;
    case VALUE_BOOLEAN:
        return SCHEMA_BOOLEAN;
    case VALUE_NUMBER:
        return number_is_integer_literal(value->text) || number_is_whole(value->text)
                   ? SCHEMA_INTEGER
                   : SCHEMA_NUMBER;
    case VALUE_STRING:
        return SCHEMA_STRING;
    case VALUE_ARRAY:
        return SCHEMA_ARRAY;
    case VALUE_OBJECT:
        return SCHEMA_OBJECT;
    }
    return SCHEMA_NULL;
}

static bool is_plain_key(String key) {
    for (size_t i = 0; i < key.length; i++) {
        char c = key.bytes[i];
        if (c <= ' ' || c > '~' || strchr(".[]\"\\", c))
            return false;
    }
    return key.length > 0;
}

static void add_trail(Buffer *out, const Trail *trail) {
    if (!trail)
        return;
    add_trail(out, trail->parent);
    String key = excerpt_of(trail->key, SHOWN_KEY_LIMIT);
    if (trail->index != NOT_FOUND) {
        buffer_format(out, "[%zu]", trail->index);
    } else if (is_plain_key(key)) {
        buffer_add_text(out, out->length ? "." : "");
        buffer_add(out, key);
    } else {
        buffer_format(out, "[%s]", string_quote(out->arena, key));
    }
}

static const char *path_text(const Validator *validator, const Trail *trail) {
    Buffer path = {.arena = validator->arena};
    buffer_add_text(&path, validator->root);
    add_trail(&path, trail);
    return buffer_text(&path);
}

bool visit_is_quiet(const Visit *visit) {
    return visit->quiet || visit->validator->reported >= VIOLATION_LIMIT;
}

static void report(Validator *validator, const Trail *trail, const char *message,
                   ViolationKind kind) {
    validator->reported++;
    Violation violation = {.path = path_text(validator, trail), .message = message, .kind = kind};
    LIST_EACH (const Violation, known, &validator->validation->violations)
        if (text_equal(known->path, violation.path) && text_equal(known->message, message))
            return;
    if (validator->validation->violations.count < VIOLATION_LIMIT)
        LIST_PUSH(validator->arena, &validator->validation->violations, violation);
}

bool visit_fail(const Visit *visit, const char *format, ...) {
    if (visit_is_quiet(visit))
        return false;
    va_list arguments;
    va_start(arguments, format);
    report(visit->validator, visit->trail,
           text_format_list(visit->validator->arena, format, arguments), VIOLATION_OF_CONTENT);
    va_end(arguments);
    return false;
}

bool visit_fail_at(const Visit *visit, String key, const char *message) {
    if (!visit_is_quiet(visit))
        report(visit->validator, &(Trail){visit->trail, key, NOT_FOUND}, message,
               VIOLATION_OF_CONTENT);
    return false;
}

bool visit_miss_format(const Visit *visit, const char *wanted) {
    Validator *validator = visit->validator;
    if (validator->ignores_formats) {
        validator->doubts++;
        return true;
    }
    validator->format_misses++;
    if (!visit_is_quiet(visit))
        report(validator, visit->trail, text_format(validator->arena, "must be %s", wanted),
               VIOLATION_OF_FORMAT);
    return false;
}

bool visit_skip(const Visit *visit, const char *reason) {
    Validator *validator = visit->validator;
    validator->doubts++;
    if (validator->validation && !validator->validation->skip_reason)
        validator->validation->skip_reason =
            text_format(validator->arena, "%s: %s", path_text(validator, visit->trail), reason);
    return true;
}

static bool check_by_kind(const Visit *visit) {
    switch (visit->value->kind) {
    case VALUE_NUMBER:
        return validate_number(visit);
    case VALUE_STRING:
        return validate_string(visit);
    case VALUE_ARRAY:
        return validate_array(visit);
    case VALUE_OBJECT:
        return validate_object(visit);
    case VALUE_NULL:
    case VALUE_BOOLEAN:
        break;
    }
    return true;
}

static bool check_keywords(Visit *visit) {
    const Schema *schema = visit->schema;
    if (!validate_type_and_members(visit))
        return false;
    bool *outer_marks = visit->evaluated;
    bool closes = (visit->value->kind == VALUE_OBJECT && schema->unevaluated_properties) ||
                  (visit->value->kind == VALUE_ARRAY && schema->unevaluated_items);
    if (closes)
        visit->evaluated = ARENA_ARRAY(visit->validator->arena, bool, visit->value->count + 1);

    bool valid = check_by_kind(visit);
    if (schema->combines && (valid || !visit_is_quiet(visit)))
        valid = validate_combined(visit) && valid;
    if (closes && valid)
        valid = validate_unevaluated(visit);
    if (closes && outer_marks)
        memset(outer_marks, true, visit->value->count);
    return valid;
}

static bool check_remembering(Visit *visit) {
    Validator *validator = visit->validator;
    if (visit->evaluated || visit->scope) {
        if (++validator->unremembered > UNREMEMBERED_LIMIT)
            return visit_skip(visit, "the schema has too many combinations");
        return check_keywords(visit);
    }
    Question question = {visit->schema, visit->value};
    const Memo *known = map_get(&validator->answers, BYTES_OF(question));
    if (known && (known->valid || visit_is_quiet(visit))) {
        validator->doubts += known->doubtful;
        return known->valid;
    }
    size_t doubts = validator->doubts;
    Memo *answer = ARENA_NEW(validator->arena, Memo);
    answer->question = question;
    answer->valid = check_keywords(visit);
    answer->doubtful = validator->doubts != doubts;
    map_put(validator->arena, &validator->answers,
            (String){(const char *)&answer->question, sizeof question}, answer);
    return answer->valid;
}

static bool is_already_applied(const Visit *visit) {
    for (const Visit *outer = visit->outer; outer; outer = outer->outer)
        if (outer->schema == visit->schema)
            return true;
    return false;
}

bool visit_run(Visit *visit) {
    Validator *validator = visit->validator;
    const Schema *schema = visit->schema;
    if (!schema || (schema->nullable && visit->value->kind == VALUE_NULL))
        return true;
    if (schema->defect)
        return visit_skip(visit, schema->defect);
    if (schema->combines && is_already_applied(visit))
        return true;
    if (validator->depth >= DEPTH_LIMIT)
        return visit_skip(visit, "the schema is nested too deeply");

    Visit entered = *visit;
    DynamicScope scope = {visit->scope, schema->place.resource};
    if (scope.resource && scope.resource->dynamic_anchors.count &&
        (!scope.outer || scope.outer->resource != scope.resource))
        entered.scope = &scope;
    validator->depth++;
    bool valid = schema->combines && ++validator->combinations > REMEMBER_AFTER
                     ? check_remembering(&entered)
                     : check_keywords(&entered);
    validator->depth--;
    return valid;
}

/* A merge patch replaces an array whole, so a null inside one is a value like any other. */
static bool removes_member(const Visit *visit) {
    if (!visit->validator->is_merge_patch || visit->value->kind != VALUE_NULL)
        return false;
    for (const Trail *trail = visit->trail; trail; trail = trail->parent)
        if (trail->index != NOT_FOUND)
            return false;
    return true;
}

bool visit_child(const Visit *parent, const Schema *schema, size_t index, bool quiet) {
    const Value *container = parent->value;
    bool is_array = container->kind == VALUE_ARRAY;
    Trail trail = {parent->trail, is_array ? (String){0} : container->members[index].key,
                   is_array ? index : NOT_FOUND};
    Visit child = {parent->validator,
                   schema,
                   is_array ? container->items[index] : container->members[index].value,
                   &trail,
                   .scope = parent->scope,
                   .quiet = quiet};
    return removes_member(&child) || visit_run(&child);
}

static bool validate(Validator *validator, const Schema *schema, const Value *value) {
    Visit visit = {.validator = validator,
                   .schema = schema,
                   .value = value ? value : value_null(),
                   .quiet = !validator->validation};
    return visit_run(&visit);
}

/* A missed format can show as another violation, when it rules out the branch that was meant. */
static bool validate_and_classify(Validator settings, const Schema *schema, const Value *value) {
    Validator validator = settings;
    Validation *validation = settings.validation;
    size_t first = validation ? validation->violations.count : 0;
    if (validate(&validator, schema, value))
        return true;
    settings.validation = NULL;
    settings.ignores_formats = true;
    if (validation && validator.format_misses > 0 && validate(&settings, schema, value))
        for (size_t i = first; i < validation->violations.count; i++)
            validation->violations.items[i].kind = VIOLATION_OF_FORMAT;
    return false;
}

bool schema_validate(Arena *arena, const Schema *schema, const Value *value,
                     SchemaDirection direction, const char *root, Validation *validation) {
    Validator settings = {
        .arena = arena, .direction = direction, .root = root, .validation = validation};
    return validate_and_classify(settings, schema, value);
}

bool schema_validate_merge_patch(Arena *arena, const Schema *schema, const Value *patch,
                                 const char *root, Validation *validation) {
    Validator settings = {.arena = arena,
                          .direction = SCHEMA_IN_REQUEST,
                          .root = root,
                          .validation = validation,
                          .is_merge_patch = true};
    return validate_and_classify(settings, schema, patch);
}

bool schema_accepts(Arena *arena, const Schema *schema, const Value *value,
                    SchemaDirection direction) {
    return schema_validate(arena, schema, value, direction, "", NULL);
}
