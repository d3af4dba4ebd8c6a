/* Makes a template's request agree with its operation. A part that is still as it was generated is
 * generated again; any other is edited in place. */
#include "base/encoding.h"
#include "data/json.h"
#include "infer/sync/node_update.h"
#include "infer/sync/template_edit.h"
#include "rpc/extensions.h"

static const char *const body_parts[] = {"body", "message", "form", "multipart"};

/* NULL if it has no body. */
static const char *body_part(const Value *request) {
    for (size_t i = 0; i < COUNT_OF(body_parts); i++)
        if (value_get(request, body_parts[i]))
            return body_parts[i];
    return NULL;
}

static String text_of(const NodeUpdate *update, const char *part) {
    return value_spelling(value_get(update->request, part));
}

static void set_text(NodeUpdate *update, const char *part, String text) {
    value_set(update->arena, update->request, string_of(part), value_string(update->arena, text));
}

/* In `headers`, `form` or `multipart`. A NULL value removes it. */
static void set_named(NodeUpdate *update, const char *part, String name, const Value *value) {
    Arena *arena = update->arena;
    const Value *old = value_get(update->request, part);
    Value *mapping = value_object_from(arena, old);
    VALUE_EACH_MEMBER (own, text_equal(part, "headers") ? old : NULL)
        name = string_equal_fold(own->key, name) ? own->key : name;
    value_set(arena, mapping, name, value);
    value_set(arena, update->request, string_of(part), mapping->count > 0 ? mapping : NULL);
}

static bool has_changed(const NodeUpdate *update, const char *key) {
    return !value_equal(value_get(update->earlier, key), value_get(update->outline, key));
}

static void keep_earlier(NodeUpdate *update, const char *key) {
    value_set(update->arena, update->outline, string_of(key), value_get(update->earlier, key));
}

static bool is_as_generated(const NodeUpdate *update, const char *part) {
    return update->earlier &&
           value_equal(outline_digest(update->arena, value_get(update->request, part)),
                       value_get(value_get(update->earlier, "request"), part));
}

static void renew(NodeUpdate *update, const char *part) {
    value_set(update->arena, update->request, string_of(part),
              value_get(update->match.request, part));
    LIST_PUSH(update->arena, &update->renewed, part);
}

bool request_is_renewed(const NodeUpdate *update, const char *key) {
    String place, name;
    string_cut(string_of(key), ' ', &place, &name);
    bool is_header = string_is(place, "header") || string_is(place, "cookie");
    return names_contain(&update->renewed, string_is(place, "body") ? "body"
                                           : is_header              ? "headers"
                                                                    : "path");
}

static NameList segments_of(Arena *arena, String path) {
    path = string_slice(path, 0, path_text_end(arena, path));
    return names_split(arena, string_to_text(arena, path), '/');
}

bool template_fits_route(Arena *arena, const Template *template, const char *method, String path) {
    NameList own = segments_of(arena, value_spelling(template->path)),
             route = segments_of(arena, path);
    if (!string_is_fold(string_of(template->method), method) ||
        (own.count == 0) != (route.count == 0))
        return false;
    while (own.count > 0 && route.count > 0) {
        const char *ours = own.items[--own.count], *theirs = route.items[--route.count];
        if (!strchr(theirs, '{') &&
            !string_is(percent_decode(arena, string_of(ours), false), theirs))
            return false;
    }
    return true;
}

/* Keeps the user's query, and whatever they put before the route. */
static bool move_path(NodeUpdate *update) {
    Arena *arena = update->arena;
    String own = text_of(update, "path");
    String fresh = value_as_string(value_get(update->match.request, "path"));
    String before = value_as_string(value_get(update->earlier, "path"));
    NameList segments = segments_of(arena, own);
    size_t covered = update->earlier ? segments_of(arena, before).count : segments.count;
    size_t variables =
        route_variables(arena, update->earlier ? before
                                               : string_of(update->match.generated.operation->path))
            .count;
    if (covered > segments.count || variables != update->match.path_inputs.count ||
        (update->earlier && !template_fits_route(arena, update->node->template,
                                                 update->node->template->method, before)))
        return false;
    segments.count -= covered;
    Buffer out = {.arena = arena};
    LIST_EACH (const char *const, segment, &segments)
        buffer_format(&out, "/%s", *segment);
    buffer_add(&out, string_slice(fresh, 0, path_text_end(arena, fresh)));
    buffer_add(&out, string_slice(own, path_text_end(arena, own), NOT_FOUND));
    set_text(update, "path", buffer_string(&out));
    return true;
}

static void update_route(NodeUpdate *update) {
    Arena *arena = update->arena;
    const OpenApiOperation *operation = update->match.generated.operation;
    const char *method = operation->entry->method;
    const char *route = text_format(arena, "%s %s", method, text_printable(arena, operation->path));
    bool fits =
        template_fits_route(arena, update->node->template, method, string_of(operation->path));
    bool has_moved =
        !update->earlier ? !fits : has_changed(update, "method") || has_changed(update, "path");
    String own = text_of(update, "path");
    if (is_as_generated(update, "path")) {
        renew(update, "path");
    } else if (has_moved && !move_path(update)) {
        if (fits)
            return;
        update_tell(update, CHANGE_LEFT,
                    text_format(arena, "it is now %s: change the template's path", route));
        keep_earlier(update, "method");
        keep_earlier(update, "path");
        return;
    }
    if (!has_moved || (fits && string_equal(own, text_of(update, "path"))))
        return;
    set_text(update, "method", string_of(method));
    update_tell(update, CHANGE_MADE, text_format(arena, "it is now %s", route));
}

static void update_graphql_document(NodeUpdate *update) {
    Arena *arena = update->arena;
    const Value *document =
        entry_extension(update->match.generated.operation->entry, EXTENSION_GRAPHQL);
    const Value *before = value_get(value_get(update->earlier, "request"), "query");
    if (!before || value_equal(before, outline_digest(arena, document)))
        return;
    String body = text_of(update, "body");
    StringList steps = {.items = &STRING("query"), .count = 1};
    const Value *own = json_text_get(arena, body, &steps);
    if (value_equal(own, document))
        return;
    if (value_equal(outline_digest(arena, own), before) &&
        json_text_set(arena, &body, &steps, (Item){.text = json_encode(arena, document).bytes})) {
        set_text(update, "body", body);
        update_tell(update, CHANGE_MADE, "its GraphQL document follows the schema");
    } else {
        update_tell(update, CHANGE_NOTE, "its fields have changed; your GraphQL document is kept");
    }
}

static void update_body(NodeUpdate *update) {
    Arena *arena = update->arena;
    bool is_unedited = true;
    for (size_t i = 0; i < COUNT_OF(body_parts); i++)
        is_unedited = is_unedited && is_as_generated(update, body_parts[i]);
    for (size_t i = 0; is_unedited && i < COUNT_OF(body_parts); i++)
        renew(update, body_parts[i]);
    if (!update->earlier || !has_changed(update, "media"))
        return;
    const Value *type = value_get(value_get(update->match.request, "headers"), "Content-Type");
    String before = value_as_string(value_get(update->earlier, "media"));
    String now = value_as_string(value_get(update->outline, "media"));
    const char *part = body_part(update->match.request);
    bool is_alike =
        text_equal(body_part(update->request), part) &&
        (!part || media_kind_of(before) == media_kind_of(now) ||
         value_equal(type, value_get(value_get(update->request, "headers"), "Content-Type")));
    const char *text =
        text_format(arena, "its body is now %s", part ? string_printable(arena, now) : "gone");
    if (is_unedited || is_alike) {
        set_named(update, "headers", STRING("Content-Type"), type);
        update_tell(update, CHANGE_MADE, text);
    } else {
        update_tell(update, CHANGE_LEFT, text_format(arena, "%s: change the template", text));
        keep_earlier(update, "media");
    }
}

void request_update_route(NodeUpdate *update) {
    if (!entry_is_rpc(update->match.generated.operation->entry))
        update_route(update);
    if (is_as_generated(update, "headers"))
        renew(update, "headers");
    update_graphql_document(update);
    update_body(update);
}

static Item item_for(const MatchedField *matched, const char *text) {
    return (Item){.condition = matched->field->required ? NULL : matched->field->input,
                  .text = text};
}

static bool set_member(NodeUpdate *update, const MatchedField *matched) {
    Arena *arena = update->arena;
    const char *part = body_part(update->request);
    String text = part ? text_of(update, part) : STRING("");
    const char *quote = input_type(matched->field, NULL) == SCHEMA_STRING ? "\"" : "";
    const char *value = text_format(arena, "%s{{%s}}%s", quote, matched->field->input, quote);
    if (!json_text_set(arena, &text, &matched->steps, item_for(matched, value)))
        return false;
    set_text(update, part, text);
    return true;
}

static bool add_query_pair(NodeUpdate *update, const MatchedField *matched) {
    Arena *arena = update->arena;
    const RequestField *field = matched->field;
    Buffer pair = {.arena = arena};
    percent_encode(&pair, field->name, PERCENT_FORM_KEY);
    buffer_format(&pair, "=%s",
                  writer_styled(&(TemplateWriter){.arena = arena}, field, field->parameter));
    Item item = item_for(matched, buffer_text(&pair));
    String path = text_of(update, "path");
    if (field->parent || !query_text_add(arena, &path, &(Items){.items = &item, .count = 1}))
        return false;
    set_text(update, "path", path);
    return true;
}

static bool copy_named(NodeUpdate *update, const char *part, String name) {
    const Value *fresh = value_lookup(value_get(update->match.request, part), name);
    if (fresh)
        set_named(update, part, name, fresh);
    return fresh != NULL;
}

bool request_add_field(NodeUpdate *update, const MatchedField *matched) {
    const RequestField *field = matched->field;
    if (request_is_renewed(update, matched->key))
        return true;
    if (!field->parameter) {
        const char *part = body_part(update->request);
        return part && value_is(value_get(update->request, part), VALUE_OBJECT)
                   ? copy_named(update, part, field->name)
                   : set_member(update, matched);
    }
    switch (field->parameter->location) {
    case PARAMETER_IN_QUERY:
        return add_query_pair(update, matched);
    case PARAMETER_IN_HEADER:
        return copy_named(update, "headers", field->name);
    case PARAMETER_IN_PATH:
        return string_contains(text_of(update, "path"),
                               string_format(update->arena, "{{%s", field->input));
    default:
        return false;
    }
}

bool request_retype_field(NodeUpdate *update, const MatchedField *matched) {
    const LayoutField *written = map_get_text(&update->match.written, matched->key);
    return request_is_renewed(update, matched->key) || !written || written->place != PLACE_BODY ||
           (written->input && set_member(update, matched));
}

bool request_remove_field(NodeUpdate *update, const char *key) {
    Arena *arena = update->arena;
    const LayoutField *written = map_get_text(&update->match.written, key);
    if (!written || request_is_renewed(update, key))
        return true;
    const char *part = written->place == PLACE_QUERY    ? "path"
                       : written->place == PLACE_HEADER ? "headers"
                                                        : body_part(update->request);
    if (value_is(value_get(update->request, part), VALUE_OBJECT)) {
        set_named(update, part, written->name, NULL);
        return true;
    }
    String text = text_of(update, part);
    StringList steps = layout_steps(arena, written);
    if (!(written->place == PLACE_QUERY ? query_text_remove(arena, &text, written->name)
                                        : json_text_remove(arena, &text, &steps)))
        return false;
    set_text(update, part, text);
    return true;
}
