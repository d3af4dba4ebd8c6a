#include "infer/guard.h"

#include "data/json.h"
#include "data/number.h"
#include "infer/project/blueprint.h"
#include "infer/reach/literals.h"
#include "names/lexicon.h"
#include "names/words.h"
#include "openapi/codec.h"

typedef struct {
    Arena *arena;
    const Guard *guard;
    const Call *call;
    const Scope *scope;
    const Step *step;
    bool has_subject; /* the request names one */
} Check;

void guard_add_answer(Guard *guard, const Value *answer) {
    VALUE_EACH_ITEM (item, answer)
        guard_add_answer(guard, item);
    VALUE_EACH_MEMBER (member, answer)
        guard_add_answer(guard, member->value);
    if ((value_is(answer, VALUE_STRING) || value_is(answer, VALUE_NUMBER)) &&
        text_is_unguessable(answer->text))
        map_put(guard->arena, &guard->existing, answer->text, answer);
}

void guard_add_call(Guard *guard, const Call *call) {
    if (map_put_text(guard->arena, &guard->calls, call_node_name(guard->arena, call), call->origin))
        LIST_EACH (const RequestField *const, field, &call->operation->values)
            guard_add_answer(guard, (*field)->examples);
}

/* What the flow gives the field, unless that is new each time; else NULL. */
static const Value *planned_value(const Check *check, const RequestField *field) {
    const Node *node = check->step->node;
    const Input *input = node_input(node, field->input);
    if (!input)
        return NULL;
    const ValueSource *source = check->step->feeds
                                    ? check->step->feeds[input - node->inputs.items].source
                                    : &input->default_value;
    if (!source || !source->from.step)
        return source && !source->literal.expression ? source->literal.written : NULL;
    const StepResult *supplier = scope_find(check->scope, source->from.step);
    const Value *output = supplier ? value_get(supplier->last.outputs, source->from.name) : NULL;
    if (!source->select)
        return output;
    const Fill *fill = call_fill(check->call, field);
    const StepResult *maker =
        scope_find(check->scope, call_step_id(check->arena, fill->source->after.items[0]));
    return maker ? entry_value(output, maker->inputs, fill->locator) : NULL;
}

/* A server may read "7 " or "7.5' OR" as 7. */
static bool starts_with_small_number(String text) {
    size_t start = string_starts_with(text, STRING("+")), end = start;
    while (start < text.length && text.bytes[start] == '0')
        end = ++start;
    while (end < text.length && ascii_is_digit(text.bytes[end]))
        end++;
    bool goes_on = end < text.length && ascii_is_letter(text.bytes[end]) && !number_is_valid(text);
    return end > 0 && !text_is_unguessable(string_slice(text, start, end)) &&
           !(goes_on && text_is_unguessable(text));
}

static bool is_plain(String text) {
    for (size_t i = 0; i < text.length; i++)
        if (!ascii_is_letter(text.bytes[i]) && !ascii_is_digit(text.bytes[i]) &&
            (!text.bytes[i] || !strchr("-_.=+@ *%", text.bytes[i])))
            return false;
    return true;
}

static bool is_uuid_shaped(String text) {
    return text.length == 36 && text.bytes[8] == '-' && text.bytes[13] == '-';
}

static bool cannot_exist(const Check *check, const RequestField *field, String text) {
    text = string_trim(text);
    if (map_find(&check->guard->existing, text) || string_contains(text, STRING("..")) ||
        string_starts_with(text, STRING("00000000-0000-")))
        return false;
    if (is_uuid_shaped(text))
        return true;
    if (starts_with_small_number(text))
        return false;
    const Fill *fill = call_fill(check->call, field);
    bool is_numeric = schema_view(field->schema)->type == SCHEMA_INTEGER ||
                      (fill && number_is_decimal(value_spelling(fill->value)));
    if (is_numeric || number_is_valid(text))
        return text.length > 0 && !string_is(text, "true") && !string_is(text, "*");
    return text_is_unguessable(text) || !is_plain(text);
}

static bool is_reference(const Check *check, const RequestField *field) {
    const Fill *fill = call_fill(check->call, field);
    return field->is_id || field->is_subject || (fill && fill->ownership == OWNERSHIP_OURS) ||
           (field->key && !schema_view(field->schema)->enumeration);
}

static bool scalar_is_safe(Check *check, const RequestField *field, const Value *value) {
    String text = value_to_text(check->arena, value);
    const Value *planned = planned_value(check, field);
    bool is_blank = string_trim(text).length == 0 || string_is(text, ".") || string_is(text, "..");
    bool is_vital = field->key || field == check->call->operation->subject;
    check->has_subject |= field == check->call->operation->subject && !is_blank;
    if (is_blank)
        return !is_vital || (!field->key && check->call->operation->effect == EFFECT_CREATE);
    return (planned && string_equal(text, value_to_text(check->arena, planned))) ||
           cannot_exist(check, field, text);
}

/* For a part that the spec does not describe, or that lies too deep to have fields. */
static bool loose_value_is_safe(Check *check, String name, const Value *value) {
    VALUE_EACH_ITEM (item, value)
        if (!loose_value_is_safe(check, name, item))
            return false;
    VALUE_EACH_MEMBER (member, value)
        if (!loose_value_is_safe(check, member->key, member->value))
            return false;
    return value_is_empty(value) || value_count(value) > 0 ||
           !words_use(words_last(words_of(check->arena, name)), ID_WORDS) ||
           cannot_exist(check, &(RequestField){0}, value_to_text(check->arena, value));
}

static bool value_is_safe(Check *check, const RequestField *field, const Value *value);

static bool member_is_safe(Check *check, const RequestField *object, const Member *member) {
    LIST_EACH (const RequestField *const, child, &object->children)
        if (string_equal((*child)->name, member->key))
            return value_is_safe(check, *child, member->value);
    return loose_value_is_safe(check, member->key, member->value);
}

static bool value_is_safe(Check *check, const RequestField *field, const Value *value) {
    if (field->kind == FIELD_CHOICE) {
        const RequestField *branch = field->children.items[0];
        LIST_EACH (const RequestField *const, child, &field->children)
            branch = call_sends(check->call, *child) ? *child : branch;
        return value_is_safe(check, branch, value);
    }
    const RequestField *element = field->kind == FIELD_ARRAY ? field->children.items[0] : field;
    VALUE_EACH_ITEM (item, value)
        if (!value_is_safe(check, element, item))
            return false;
    if (value_is(value, VALUE_ARRAY) || !value)
        return true;
    if (element != field)
        return value_is_safe(check, element, value);
    VALUE_EACH_MEMBER (member, value)
        if (!member_is_safe(check, field, member))
            return false;
    return value->kind == VALUE_OBJECT || field->kind != FIELD_VALUE ||
           !is_reference(check, field) || scalar_is_safe(check, field, value);
}

/* As a lenient server would read it, whatever its Content-Type says. */
static const Value *body_of(Arena *arena, const OpenApiMedia *media, const Request *request) {
    const Value *json = json_parse(arena, request->body, NULL);
    const Header *type = headers_find(&request->headers, STRING("Content-Type"));
    if (json || media->kind == MEDIA_JSON)
        return json;
    return openapi_decode_body(
        arena, media, type && media->kind != MEDIA_FORM ? type->value : string_of(media->type),
        request->body, &(Error){.arena = arena});
}

static bool request_is_safe(Check *check, const Request *request) {
    const Operation *operation = check->call->operation;
    LIST_EACH (const RequestField *const, root, &operation->roots) {
        const OpenApiParameter *parameter = (*root)->parameter;
        const Value *value = parameter ? openapi_decode_parameter(check->arena, operation->declared,
                                                                  parameter, request)
                                       : body_of(check->arena, operation->media, request);
        if (((*root)->key && !value) || !value_is_safe(check, *root, value))
            return false;
    }
    /* Without its ID, a change might apply to everything. */
    return check->has_subject || !operation->subject || operation->effect == EFFECT_CREATE;
}

bool guard_allows(void *state, const Scope *scope, const Step *step, const Request *request) {
    const Guard *guard = state;
    const Call *call = map_get_text(&guard->calls, step->node->name);
    if (!call || call->operation->effect == EFFECT_READ)
        return call != NULL;
    Check check = {arena_create(), guard, call, scope, step};
    bool allowed = request_is_safe(&check, request);
    arena_destroy(check.arena);
    return allowed;
}
