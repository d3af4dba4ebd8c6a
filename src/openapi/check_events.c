/* Only OpenAPI 3.2 says how to describe a stream, with `itemSchema`. Older documents give the
 * schema of the whole text, of a list of events, of one event with its `data`, or of the data. */
#include "openapi/check_events.h"

#include "data/json.h"

enum { BRANCH_DEPTH = 3 };

static bool is_one_of(String name, const char *const *names) {
    while (*names && !string_is_fold(name, *names))
        names++;
    return *names != NULL;
}

/* Whether the schema is of an event's fields, such as {event, data}, and not of its data. */
static bool describes_fields(const Schema *schema, int depth) {
    static const char *const fields[] = {"data", "event", "id", "retry", "comment", NULL};
    const SchemaView *view = schema_view(schema);
    LIST_EACH (const SchemaProperty, property, &view->properties)
        if (!is_one_of(property->name, fields))
            return false;
    if (schema_property(view, STRING("data")) || schema_property(view, STRING("event")))
        return true;
    return depth > 0 && view->branches.count > 0 &&
           describes_fields(view->branches.items[0], depth - 1);
}

/* Servers mix these in among the events that their documents describe. */
static bool is_aside(const StreamEvent *event) {
    static const char *const names[] = {"ping", "heartbeat", "keepalive", "keep-alive",
                                        "open", "connected", "error",     "close",
                                        "done", "end",       NULL};
    return is_one_of(event->name, names);
}

static const Value *fields_of(Arena *arena, const StreamEvent *event, const Value *data) {
    Value *fields = value_object(arena);
    value_add_string(arena, fields, "event", event->name);
    value_add_string(arena, fields, "id", event->id);
    int64_t retry;
    if (string_to_int64(event->retry, &retry))
        value_add_integer(arena, fields, "retry", retry);
    value_add(arena, fields, "data", data);
    return fields;
}

/* The reading of a server-sent event that fits, else the likeliest. NULL if the schema does not
 * speak of it, as with a closing `data: [DONE]`. */
static const Value *read_server_sent(Arena *arena, const Schema *schema, const StreamEvent *event) {
    const Value *text = value_string(arena, event->data);
    const Value *data = json_parse(arena, event->data, NULL);
    if (is_aside(event))
        return NULL;
    if (!describes_fields(schema, BRANCH_DEPTH))
        return schema_accepts(arena, schema, text, SCHEMA_IN_RESPONSE) ? text : data;
    const Value *as_text = fields_of(arena, event, text);
    const SchemaProperty *declared = schema_property(schema_view(schema), STRING("data"));
    if ((declared && schema_view(declared->schema)->type == SCHEMA_STRING) ||
        schema_accepts(arena, schema, as_text, SCHEMA_IN_RESPONSE))
        return value_get(data, "data") && schema_accepts(arena, schema, data, SCHEMA_IN_RESPONSE)
                   ? data
                   : as_text;
    if (!data)
        return NULL;
    /* The data may itself have just such fields. */
    return value_get(data, "data") || value_get(data, "event") ? data
                                                               : fields_of(arena, event, data);
}

/* NULL if there is none, or only that of the text. */
static const Schema *event_schema(const OpenApiMedia *media) {
    if (media->item_schema)
        return media->item_schema;
    const SchemaView *view = schema_view(media->schema);
    return view->type == SCHEMA_ARRAY    ? view->items
           : view->type == SCHEMA_STRING ? NULL
                                         : media->schema;
}

bool check_events(Arena *arena, const OpenApiMedia *media, StreamKind kind, String body,
                  Validation *validation) {
    const Schema *schema = event_schema(media);
    /* The last line needs no ending. A sample holds only whole ones. */
    if (kind == STREAM_JSON_LINES)
        body = string_concat(arena, body, STRING("\n"));
    bool checked = false;
    StreamEvent event;
    for (size_t i = 0; schema && stream_next_event(arena, kind, &body, &event); i++) {
        const Value *value = kind == STREAM_SERVER_SENT ? read_server_sent(arena, schema, &event)
                                                        : json_parse(arena, event.data, NULL);
        if (!value)
            continue;
        checked = true;
        /* An array's schema may be that of each event, and not of their list. */
        if (value->kind == VALUE_ARRAY && !media->item_schema &&
            schema_accepts(arena, media->schema, value, SCHEMA_IN_RESPONSE))
            continue;
        if (!schema_validate(arena, schema, value, SCHEMA_IN_RESPONSE,
                             text_format(arena, "body[%zu]", i), validation))
            break;
    }
    if (!checked && !validation->skip_reason)
        validation->skip_reason = "the stream has no event that a schema describes";
    return checked;
}
