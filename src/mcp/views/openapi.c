/* A node's OpenAPI operation, and request bodies for it. */
#include "data/json.h"
#include "mcp/views/shared.h"
#include "openapi/check.h"
#include "openapi/sample.h"

/* Schemas form a graph, so an outline of one has to stop somewhere. */
#define OUTLINE_DEPTH 4
#define OUTLINE_ROWS 150

static const OpenApiOperation *operation_in(const McpCall *call, const char *path,
                                            const Node *node) {
    const OpenApi *spec = map_get_text(&call->project->documents, path);
    const OpenApiEntry *entry = spec ? node_entry_in(node, spec) : NULL;
    return entry ? openapi_operation(spec, entry) : NULL;
}

const OpenApiOperation *find_operation(const McpCall *call, const Node *node) {
    if (node->oas && node->oas->spec)
        return operation_in(call, node->oas->spec, node);
    const OpenApiOperation *operation = NULL;
    LIST_EACH (const char *const, path, &call->project->manifest.oas)
        operation = operation ? operation : operation_in(call, *path, node);
    return operation;
}

static const OpenApiOperation *require_operation(McpCall *call, const Node *node) {
    const OpenApiOperation *operation = node ? find_operation(call, node) : NULL;
    if (operation && operation->defect)
        error_fail(&call->error, "its operation cannot be used: %s", operation->defect);
    else if (node && !operation)
        error_fail(&call->error, "node %s is linked to no OpenAPI operation",
                   text_quote(call->arena, node->name));
    return error_failed(&call->error) ? NULL : operation;
}

static void add_limit(Arena *arena, NameList *limits, const char *label, const Value *value) {
    if (value)
        LIST_PUSH(arena, limits,
                  text_format(arena, "%s %s", label, json_encode(arena, value).bytes));
}

static void add_range(Arena *arena, NameList *limits, const char *unit, SchemaRange range) {
    if (range.min > 0)
        LIST_PUSH(arena, limits, text_format(arena, "%s >= %zu", unit, range.min));
    if (range.max != SCHEMA_UNBOUNDED)
        LIST_PUSH(arena, limits, text_format(arena, "%s <= %zu", unit, range.max));
}

static const char *limits_text(const McpCall *call, const SchemaView *view) {
    Arena *arena = call->arena;
    NameList limits = {0};
    add_limit(arena, &limits, "format",
              view->format.length ? value_string(arena, view->format) : NULL);
    add_limit(arena, &limits, "one of", view->enumeration);
    add_limit(arena, &limits, view->minimum.exclusive ? ">" : ">=", view->minimum.number);
    add_limit(arena, &limits, view->maximum.exclusive ? "<" : "<=", view->maximum.number);
    add_limit(arena, &limits, "multiple of", view->multiple_of);
    add_range(arena, &limits, "length", view->length);
    add_range(arena, &limits, "items", view->item_count);
    LIST_EACH (const SchemaPattern, pattern, &view->patterns)
        add_limit(arena, &limits, "pattern", value_string(arena, pattern->text));
    add_limit(arena, &limits, "default", view->default_value);
    if (view->nullable)
        LIST_PUSH(arena, &limits, "nullable");
    return call_codes(call, &limits);
}

typedef struct {
    const char *path;
    const Schema *schema;
    bool required;
    size_t depth;
} OutlineRow;

typedef LIST(OutlineRow) OutlineRows;

static void queue_children(Arena *arena, OutlineRow row, SchemaDirection direction,
                           OutlineRows *rows) {
    const SchemaView *view = schema_view(row.schema);
    size_t depth = row.depth + 1;
    for (size_t i = 0; i < view->branches.count; i++)
        LIST_PUSH(arena, rows,
                  (OutlineRow){text_format(arena, "%s(option %zu)", row.path, i + 1),
                               view->branches.items[i], false, depth});
    if (view->items)
        LIST_PUSH(arena, rows,
                  (OutlineRow){text_format(arena, "%s[]", row.path), view->items, false, depth});
    LIST_EACH (const SchemaProperty, property, &view->properties)
        if (schema_property_travels(property, direction))
            LIST_PUSH(arena, rows,
                      (OutlineRow){text_format(arena, "%s.%s", row.path,
                                               string_to_text(arena, property->name)),
                                   property->schema,
                                   schema_property_is_required(property, direction), depth});
}

/* Breadth first, so that what is cut is the deepest. */
static void add_outline(McpCall *call, const Schema *schema, SchemaDirection direction) {
    OutlineRows rows = {0};
    LIST_PUSH(call->arena, &rows, (OutlineRow){"body", schema, true});
    call_add_table(call, "Field | Type | Required | Limits | Description");
    for (size_t i = 0; i < rows.count && i < OUTLINE_ROWS; i++) {
        const OutlineRow row = rows.items[i];
        const SchemaView *view = schema_view(row.schema);
        CALL_ROW(call, call_code(call, row.path), schema_type_name(view->type),
                 row.required ? "yes" : "no", limits_text(call, view),
                 string_to_text(call->arena, view->description));
        if (row.depth < OUTLINE_DEPTH)
            queue_children(call->arena, row, direction, &rows);
    }
    if (rows.count > OUTLINE_ROWS)
        call_say(call, "Further fields are left out.");
}

static void add_parameters(McpCall *call, const OpenApiParameters *parameters) {
    if (parameters->count > 0)
        call_add_table(call, "Parameter | In | Type | Required | Limits | Description");
    LIST_EACH (const OpenApiParameter, parameter, parameters) {
        const SchemaView *view = schema_view(parameter->schema);
        CALL_ROW(call, parameter->name, parameter_location_name(parameter->location),
                 schema_type_name(view->type), parameter->required ? "yes" : "no",
                 limits_text(call, view), string_to_text(call->arena, parameter->description));
    }
}

bool view_operation(McpCall *call) {
    Arena *arena = call->arena;
    const Node *node = call_node(call, "node");
    if (node && node->template && node->template->protocol == PROTOCOL_GRPC)
        return call_say(call,
                        "It calls %s, which OpenAPI does not describe. See inspect_template "
                        "for the adapter %s.",
                        node_call_text(call, node), call_code(call, node->adapter));
    const OpenApiOperation *operation = require_operation(call, node);
    if (!operation)
        return false;
    const OpenApiEntry *entry = operation->entry;
    call_say(call, "## %s",
             call_code(call, text_format(arena, "%s %s", entry->method, entry->path)));
    call_add_prose(call, string_to_text(arena, entry->summary));
    call_add_prose(call, string_to_text(arena, entry->description));
    add_parameters(call, &operation->parameters);
    const OpenApiMedia *body = openapi_preferred_media(&operation->body);
    if (body) {
        call_say(call, "### Request body: %s", call_code(call, body->type));
        add_outline(call, body->schema, SCHEMA_IN_REQUEST);
    }
    Map outlined = {0};
    LIST_EACH (const OpenApiResponse, response, &operation->responses) {
        const OpenApiMedia *media = openapi_preferred_media(&response->content);
        call_say(call, "### Response %s", call_code(call, response->key));
        call_add_prose(call, string_to_text(arena, response->description));
        if (!media || !media->schema)
            continue;
        const char *earlier = map_get_pointer(&outlined, media->schema);
        if (earlier) {
            call_say(call, "Its body is as for %s.", call_code(call, earlier));
        } else {
            map_put_pointer(arena, &outlined, media->schema, response->key);
            add_outline(call, media->schema, SCHEMA_IN_RESPONSE);
        }
    }
    return true;
}

static const OpenApiMedia *require_body(McpCall *call) {
    const OpenApiOperation *operation = require_operation(call, call_node(call, "node"));
    const OpenApiMedia *body = operation ? openapi_preferred_media(&operation->body) : NULL;
    if (operation && !body)
        error_fail(&call->error, "%s %s takes no request body", operation->entry->method,
                   operation->entry->path);
    return body;
}

static const Value *parse_argument(McpCall *call, const char *name) {
    const Value *value = json_parse(call->arena, string_of(call_text(call, name)), &call->error);
    if (!value)
        error_wrap(&call->error, 0, NO_LOCATION, "the argument \"%s\"", name);
    return value;
}

static bool add_verdict(McpCall *call, const Schema *schema, const Value *body) {
    Validation validation = {0};
    schema_validate(call->arena, schema, body, SCHEMA_IN_REQUEST, "body", &validation);
    size_t count = validation.violations.count;
    if (count > 0)
        call_say(call, "The body has %zu violation%s:\n", count, text_plural(count));
    LIST_EACH (const Violation, violation, &validation.violations)
        buffer_format(&call->out, "- %s\n",
                      call_code(call, violation_text(call->arena, violation)));
    if (validation.skip_reason)
        return call_say(call, "Not all of it was checked: %s", validation.skip_reason);
    return count > 0 || call_say(call, "The body is valid.");
}

bool view_request_validation(McpCall *call) {
    const OpenApiMedia *body = require_body(call);
    const Value *payload = body ? parse_argument(call, "payload") : NULL;
    return payload && add_verdict(call, body->schema, payload);
}

static bool read_scenario(McpCall *call, SampleSize *size) {
    static const char *const names[] = {
        [SAMPLE_MINIMAL] = "minimal", [SAMPLE_TYPICAL] = "typical", [SAMPLE_FULL] = "full"};
    const char *scenario = call_text(call, "scenario");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        *size = (SampleSize)i;
        if (text_equal(scenario ? scenario : "typical", names[i]))
            return true;
    }
    return error_fail(&call->error, "the scenario must be minimal, typical or full, not %s",
                      text_quote(call->arena, scenario));
}

bool view_request_example(McpCall *call) {
    Arena *arena = call->arena;
    const OpenApiMedia *body = require_body(call);
    SampleOptions options = {
        .direction = SCHEMA_IN_REQUEST, .use_examples = true, .use_names = true};
    if (!body || !read_scenario(call, &options.size))
        return false;
    const Value *example = schema_sample_attempt(arena, body->schema, &options, NULL);
    if (call_text(call, "custom_values")) {
        const Value *custom = parse_argument(call, "custom_values");
        if (!custom)
            return false;
        if (custom->kind != VALUE_OBJECT || example->kind != VALUE_OBJECT)
            return error_fail(&call->error, "custom_values must be a JSON object, for a body that "
                                            "is one");
        Value *merged = value_copy_shallow(arena, example);
        VALUE_EACH_MEMBER (member, custom)
            value_set(arena, merged, member->key, member->value);
        example = merged;
    }
    Buffer json = {.arena = arena};
    json_write(&json, example, JSON_INDENTED);
    call_say(call, "## An example body for %s", call_code(call, call_text(call, "node")));
    markdown_add_block(&call->out, "json", buffer_text(&json));
    return add_verdict(call, body->schema, example);
}
