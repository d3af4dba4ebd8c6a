/* Reads the workflows of an Arazzo 1.0 description. Its sources are not fetched: its steps are
 * matched to the spec that is being fuzzed. */
#include "base/encoding.h"
#include "data/json_path.h"
#include "infer/given/readers.h"

typedef struct {
    Arena *arena;
    const Value *components;
    const Value *inputs; /* the workflow's schema of them */
} ArazzoWorkflow;

static String after_last(String text, char mark) {
    return string_slice(text, string_find_last_byte(text, mark) + 1, NOT_FOUND);
}

static const Value *schema_of(const ArazzoWorkflow *workflow, const Value *schema) {
    return value_get(schema, "$ref")
               ? value_lookup(value_get(workflow->components, "inputs"),
                              after_last(value_get_string(schema, "$ref"), '/'))
               : schema;
}

/* `path` follows `$inputs.`. NULL unless the input's schema has a value, and is no password's. */
static const Value *input_value(const ArazzoWorkflow *workflow, String path) {
    const Value *schema = schema_of(workflow, workflow->inputs);
    for (String name; path.length > 0 && string_next_piece(&path, '.', &name);)
        schema = schema_of(workflow, value_lookup(value_get(schema, "properties"), name));
    const Value *known[] = {value_get(schema, "const"), value_get(schema, "default"),
                            value_at(value_get(schema, "examples"), 0),
                            value_get(schema, "example"), value_at(value_get(schema, "enum"), 0)};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i] && !value_is_text(value_get(schema, "format"), "password"))
            return known[i];
    return NULL;
}

/* Null for an expression that only a run could answer. */
static const Value *resolve_text(const ArazzoWorkflow *workflow, const Value *value) {
    String text = value->text, inputs = STRING("$inputs.");
    if (string_starts_with(text, STRING("{$")) && string_find_byte(text, '}', 0) == text.length - 1)
        text = string_slice(text, 1, text.length - 1);
    if (string_starts_with(text, inputs)) {
        const Value *known = input_value(workflow, string_slice(text, inputs.length, NOT_FOUND));
        return known ? known : value_null();
    }
    bool is_expression = text.length > 1 && text.bytes[0] == '$' && ascii_is_letter(text.bytes[1]);
    return is_expression || string_contains(text, STRING("{$")) ? value_null() : value;
}

static const Value *resolve(const ArazzoWorkflow *workflow, const Value *value) {
    if (value_count(value) == 0)
        return !value                        ? value_null()
               : value->kind == VALUE_STRING ? resolve_text(workflow, value)
                                             : value;
    Value *copy = value_copy_shallow(workflow->arena, value);
    for (size_t i = 0; i < copy->count; i++)
        value_set_child(copy, i, resolve(workflow, value_child(value, i)));
    return copy;
}

static const Value *replaced(Arena *arena, const Value *body, String pointer, const Value *value,
                             size_t depth) {
    if (pointer.length == 0 || depth >= NESTING_LIMIT)
        return value;
    size_t end = string_find_byte(pointer, '/', 1);
    String key = json_pointer_unescape(arena, string_slice(pointer, 1, end));
    String rest = string_slice(pointer, end, NOT_FOUND);
    Value *copy = value_count(body) > 0 ? value_copy_shallow(arena, body) : value_object(arena);
    uint64_t index = 0;
    if (copy->kind == VALUE_OBJECT)
        value_set(arena, copy, key,
                  replaced(arena, value_lookup(copy, key), rest, value, depth + 1));
    else if (string_to_uint64(key, &index) && index < copy->count)
        copy->items[index] = replaced(arena, copy->items[index], rest, value, depth + 1);
    return copy;
}

static void read_body(const ArazzoWorkflow *workflow, const Value *written, RecordedCall *call) {
    const Value *payload = value_get(written, "payload");
    call->body = payload;
    if (value_is(payload, VALUE_STRING) && !string_starts_with(payload->text, STRING("$")))
        recorded_set_body(workflow->arena, value_get_string(written, "contentType"), payload->text,
                          call);
    VALUE_EACH_ITEM (replacement, value_get(written, "replacements"))
        if (string_starts_with(value_get_string(replacement, "target"), STRING("/")) &&
            value_get(replacement, "value"))
            call->body =
                replaced(workflow->arena, call->body, value_get_string(replacement, "target"),
                         value_get(replacement, "value"), 0);
    call->body = call->body ? resolve(workflow, call->body) : NULL;
}

/* The step's own come after its workflow's, and so replace them. */
static const Value *read_parameters(const ArazzoWorkflow *workflow, const Value *shared,
                                    const Value *own, const char *place) {
    const Value *lists[] = {shared, own};
    Value *values = value_object(workflow->arena);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        VALUE_EACH_ITEM (written, lists[i]) {
            const Value *parameter =
                value_get(written, "reference")
                    ? value_lookup(value_get(workflow->components, "parameters"),
                                   after_last(value_get_string(written, "reference"), '.'))
                    : written;
            const Value *value =
                value_get(value_get(written, "value") ? written : parameter, "value");
            if (value_is_text(value_get(parameter, "in"), place))
                value_set(workflow->arena, values, value_get_string(parameter, "name"),
                          resolve(workflow, value));
        }
    }
    return values;
}

/* `$sourceDescriptions.NAME.ID`, a bare ID, or `{...}#/paths/~1pets/get`. */
static bool read_target(Arena *arena, const Value *step, RecordedCall *call) {
    String id = value_get_string(step, "operationId"), sources = STRING("$sourceDescriptions.");
    if (string_starts_with(id, sources))
        id = string_slice(id, string_find_byte(id, '.', sources.length) + 1, NOT_FOUND);
    if (id.length > 0) {
        call->operation_id = string_to_text(arena, id);
        return true;
    }
    String pointer =
        percent_decode(arena, after_last(value_get_string(step, "operationPath"), '#'), false);
    NameList tokens = names_split(arena, string_to_text(arena, pointer), '/');
    if (tokens.count != 3)
        return false;
    recorded_set_url(arena, json_pointer_unescape(arena, string_of(tokens.items[1])), call);
    call->method = recorded_method(arena, string_of(tokens.items[2]));
    return call->method != NULL;
}

void arazzo_read(Arena *arena, const Value *document, Recording *recording) {
    size_t series = 0;
    VALUE_EACH_ITEM (written, value_get(document, "workflows")) {
        ArazzoWorkflow workflow = {.arena = arena,
                                   .components = value_get(document, "components"),
                                   .inputs = value_get(written, "inputs")};
        const Value *shared = value_get(written, "parameters");
        series++;
        VALUE_EACH_ITEM (step, value_get(written, "steps")) {
            const Value *own = value_get(step, "parameters");
            RecordedCall call = {.series = series};
            if (!read_target(arena, step, &call))
                continue;
            call.variables = read_parameters(&workflow, shared, own, "path");
            call.query = read_parameters(&workflow, shared, own, "query");
            call.headers = read_parameters(&workflow, shared, own, "header");
            read_body(&workflow, value_get(step, "requestBody"), &call);
            LIST_PUSH(arena, &recording->calls, call);
        }
    }
}
