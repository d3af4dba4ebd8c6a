/* Lists a document's operations, names them, and finds them again. */
#include "model/http.h"
#include "openapi/model/state.h"

enum { NAME_LIMIT = 120 };

static const char *const methods[] = {"GET",  "PUT",   "POST",  "DELETE", "OPTIONS",
                                      "HEAD", "PATCH", "TRACE", "QUERY"};

static const char *method_named(String key) {
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (string_is_fold(key, methods[i]))
            return methods[i];
    return NULL;
}

static void add_entry(OpenApi *spec, DocumentPlace item, const char *method, const char *path,
                      DocumentPlace operation) {
    Arena *arena = spec->state->store->arena;
    const Value *source = operation.value;
    String id = value_spelling(value_get(source, "operationId"));
    OpenApiEntry entry = {
        .index = spec->entries.count,
        .id = id.length && !value_is_unset(value_get(source, "operationId"))
                  ? string_to_text(arena, id)
                  : NULL,
        .method = method,
        .path = path,
        .summary = value_as_string(value_get(source, "summary")),
        .description = value_as_string(value_get(source, "description")),
        .deprecated = value_is_true(value_get(source, "deprecated")),
        .source = source,
    };
    const Value *tags = value_get(source, "tags");
    VALUE_EACH_ITEM (tag, tags)
        LIST_PUSH(arena, &entry.tags, string_to_text(arena, value_spelling(tag)));
    LIST_PUSH(arena, &spec->entries, entry);
    LIST_PUSH(arena, &spec->state->entries, (EntryState){item, operation});
}

static bool follow(SchemaStore *store, DocumentPlace *place, const char *what) {
    const char *failure = documents_follow(&store->documents, place);
    if (failure)
        error_warn(&store->flaws, value_location(place->value), "%s is left out: %s",
                   text_quote(store->arena, what), failure);
    return !failure;
}

static void add_path_item(OpenApi *spec, DocumentPlace item, const char *path) {
    SchemaStore *store = spec->state->store;
    if (!follow(store, &item, path))
        return;
    VALUE_EACH_MEMBER (member, item.value) {
        const char *method = method_named(member->key);
        /* A reference is not allowed here, but documents that are split into files use one. */
        DocumentPlace operation = documents_enter(&store->documents, item, member->value);
        if (method && follow(store, &operation, path))
            add_entry(spec, item, method, path, operation);
    }
    const Value *others = value_get(item.value, "additionalOperations");
    VALUE_EACH_MEMBER (member, others)
        if (http_is_token(member->key))
            add_entry(spec, item, string_upper(store->arena, member->key).bytes, path,
                      documents_enter(&store->documents, item, member->value));
}

/* The method and the path without the names in its braces. */
static String route_key(Arena *arena, const char *method, const char *path) {
    Buffer key = {.arena = arena};
    for (; *method; method++)
        buffer_add_byte(&key, ascii_upper(*method));
    bool in_braces = false;
    for (; *path; path++) {
        in_braces &= *path != '}';
        if (!in_braces)
            buffer_add_byte(&key, *path);
        in_braces |= *path == '{';
    }
    return buffer_string(&key);
}

/* repos/get-by.id gives repos_get-by_id. */
static void add_name_from_id(Buffer *name, const char *id) {
    bool gap = false;
    for (; *id && name->length < NAME_LIMIT; id++) {
        bool kept = ascii_is_alphanumeric(*id) || *id == '_' || (*id == '-' && name->length);
        if (kept && gap && name->length)
            buffer_add_byte(name, '_');
        if (kept)
            buffer_add_byte(name, *id);
        gap = !kept;
    }
}

/* GET /users/{id}/api-keys gives getUsersByIdApiKeys. */
static void add_name_from_route(Buffer *name, const OpenApiEntry *entry) {
    for (const char *c = entry->method; *c; c++)
        buffer_add_byte(name, ascii_lower(*c));
    size_t method_length = name->length;
    bool starts_word = true;
    for (const char *c = entry->path; *c && name->length < NAME_LIMIT; c++) {
        if (*c == '{')
            buffer_add_text(name, "By");
        if (ascii_is_alphanumeric(*c))
            buffer_add_byte(name, starts_word ? ascii_upper(*c) : *c);
        starts_word = !ascii_is_alphanumeric(*c);
    }
    if (name->length == method_length)
        buffer_add_text(name, "Root");
}

/* `taken` counts the uses of each name in lower case. */
static void give_name(Arena *arena, Map *taken, OpenApiEntry *entry, String name) {
    size_t *uses = map_get(taken, string_lower(arena, name));
    String unique = name;
    while (uses && map_get(taken, string_lower(arena, unique)))
        unique = string_format(arena, "%s_%zu", name.bytes, ++*uses + 1);
    map_put(arena, taken, string_lower(arena, unique), ARENA_NEW(arena, size_t));
    entry->name = unique.bytes;
}

/* An operationId that is a good name keeps it, whatever is made up for the others. */
static void name_entries(OpenApi *spec) {
    Arena *arena = spec->state->store->arena;
    Map taken = {0};
    for (int pass = 0; pass < 2; pass++) {
        LIST_EACH (OpenApiEntry, entry, &spec->entries) {
            if (entry->name)
                continue;
            Buffer name = {.arena = arena};
            if (entry->id && openapi_find(spec, entry->id) == entry)
                add_name_from_id(&name, entry->id);
            if (pass == 0 && !text_equal(buffer_text(&name), entry->id))
                continue;
            if (name.length == 0)
                add_name_from_route(&name, entry);
            give_name(arena, &taken, entry, buffer_string(&name));
        }
    }
}

static void index_entry(OpenApiState *state, const OpenApiEntry *entry) {
    Arena *arena = state->store->arena;
    String route = route_key(arena, entry->method, entry->path);
    if (!map_get(&state->by_route, route))
        map_put(arena, &state->by_route, route, entry);
    if (entry->id && !map_get_text(&state->by_id, entry->id))
        map_put_text(arena, &state->by_id, entry->id, entry);
}

void openapi_list_entries(OpenApi *spec) {
    OpenApiState *state = spec->state;
    SchemaStore *store = state->store;
    DocumentPlace paths =
        documents_enter(&store->documents, state->root, value_get(spec->root, "paths"));
    if (!follow(store, &paths, "paths"))
        return;
    VALUE_EACH_MEMBER (member, paths.value)
        if (!string_starts_with(member->key, STRING("x-")))
            add_path_item(spec, documents_enter(&store->documents, paths, member->value),
                          string_to_text(store->arena, member->key));
    LIST_EACH (const OpenApiEntry, entry, &spec->entries)
        index_entry(state, entry);
    name_entries(spec);
}

const OpenApiEntry *openapi_find(const OpenApi *spec, const char *operation_id) {
    return operation_id ? map_get_text(&spec->state->by_id, operation_id) : NULL;
}

const OpenApiEntry *openapi_find_route(const OpenApi *spec, const char *method, const char *path) {
    Arena *scratch = arena_create();
    const OpenApiEntry *entry = map_get(&spec->state->by_route, route_key(scratch, method, path));
    arena_destroy(scratch);
    if (!entry || text_equal(entry->path, path))
        return entry;
    /* Two paths may differ only in their braces, although they should not. */
    LIST_EACH (const OpenApiEntry, other, &spec->entries)
        if (text_equal(other->path, path) && text_equal(other->method, entry->method))
            return other;
    return entry;
}
