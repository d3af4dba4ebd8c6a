/* Reads a document, tells its version, and answers for the document as a whole. */
#include "base/file.h"
#include "data/yaml.h"
#include "openapi/document/uri.h"
#include "openapi/model/state.h"

static bool refuse_version(const Source *source, const Value *root, const Value *version,
                           Error *error) {
    if (version)
        error_set(error, version->location, "OpenAPI version %s is not supported",
                  string_quote(error->arena, value_spelling(version)));
    else if (value_get(root, "swaggerVersion"))
        error_set(error, (Location){source}, "Swagger 1 is not supported");
    else
        error_set(error, (Location){source},
                  "not an OpenAPI document: it has no top-level \"openapi\" or \"swagger\" key");
    return error_hint(error, "Swagger 2.0 and OpenAPI 3.0, 3.1 and 3.2 can be read");
}

static bool is_release_of(String version, const char *series) {
    String prefix = string_of(series);
    return string_starts_with(version, prefix) &&
           (version.length == prefix.length || version.bytes[prefix.length] == '.');
}

static bool read_version(OpenApi *spec, const Source *source, SchemaDialect *dialect,
                         Error *error) {
    const Value *version = value_get(spec->root, "openapi");
    version = version ? version : value_get(spec->root, "swagger");
    String text = value_spelling(version);
    spec->state->is_swagger = is_release_of(text, "2");
    if (!spec->state->is_swagger && !is_release_of(text, "3"))
        return refuse_version(source, spec->root, version, error);
    spec->version = string_to_text(spec->state->store->arena, text);
    bool older = spec->state->is_swagger || is_release_of(text, "3.0") || string_is(text, "3");
    *dialect = older ? SCHEMA_OPENAPI_3_0 : SCHEMA_OPENAPI_3_1;

    const Value *paths = value_get(spec->root, "paths");
    if (!value_is_unset(paths) && paths->kind != VALUE_OBJECT)
        return error_set(error, paths->location, "\"paths\" must be a mapping, not %s",
                         value_describe(paths));
    return true;
}

static const char *tidy_base_path(Arena *arena, String path) {
    while (string_ends_with(path, STRING("/")))
        path.length--;
    bool rooted = !path.length || path.bytes[0] == '/';
    return string_concat(arena, string_of(rooted ? "" : "/"), path).bytes;
}

const char *openapi_server_path(Arena *arena, const Value *servers) {
    const Value *server = value_at(servers, 0);
    if (!server)
        return NULL;
    const Value *variables = value_get(server, "variables");
    Buffer url = {.arena = arena};
    String rest = value_as_string(value_get(server, "url"));
    for (String literal, name; rest.length > 0;) {
        string_cut(rest, '{', &literal, &rest);
        buffer_add(&url, literal);
        if (string_cut(rest, '}', &name, &rest))
            buffer_add(&url, value_spelling(value_get(value_lookup(variables, name), "default")));
    }
    return tidy_base_path(arena, uri_path(buffer_string(&url)));
}

static void read_overview(OpenApi *spec) {
    SchemaStore *store = spec->state->store;
    const Value *info = value_get(spec->root, "info");
    spec->title = value_spelling(value_get(info, "title"));
    spec->description = value_as_string(value_get(info, "description"));
    spec->base_path = openapi_server_path(store->arena, value_get(spec->root, "servers"));
    if (!spec->base_path)
        spec->base_path =
            tidy_base_path(store->arena, value_as_string(value_get(spec->root, "basePath")));

    const Value *schemas = value_get(value_get(spec->root, "components"), "schemas");
    DocumentPlace components = spec->state->root;
    components.value = schemas ? schemas : value_get(spec->root, "definitions");
    if (!documents_follow(&store->documents, &components))
        store->components = components;
}

static const OpenApi *build(SchemaStore *store, const Source *source, Error *error) {
    OpenApi *spec = ARENA_NEW(store->arena, OpenApi);
    spec->state = ARENA_NEW(store->arena, OpenApiState);
    spec->state->store = store;
    spec->name = source->name;
    spec->root = document_parse(store->arena, source, error);
    SchemaDialect dialect = SCHEMA_OPENAPI_3_0;
    if (!spec->root || !read_version(spec, source, &dialect, error))
        return NULL;

    String uri = string_of(spec->name);
    if (!uri_is_remote(uri))
        uri = uri_from_path(store->arena, spec->name);
    size_t errors = error->error_count;
    spec->state->root = documents_add(&store->documents, uri, spec->root, dialect, error);
    if (error->error_count > errors)
        return NULL;
    read_overview(spec);
    openapi_list_entries(spec);
    return spec;
}

const OpenApi *openapi_load(Arena *arena, const char *path, const RemoteFetcher *remote,
                            Error *error) {
    SchemaStore *store = schema_store_create(arena, remote);
    const Source *source =
        source_read(store->arena, text_copy(store->arena, path), OPENAPI_SIZE_LIMIT, error);
    return source ? build(store, source, error) : NULL;
}

const OpenApi *openapi_parse(Arena *arena, const char *name, String text,
                             const RemoteFetcher *remote, Error *error) {
    if (text.length > OPENAPI_SIZE_LIMIT) {
        error_fail(error, "%s is larger than the limit of %zu MB for an OpenAPI document",
                   text_quote(error->arena, name), OPENAPI_SIZE_LIMIT / MEGABYTE);
        return NULL;
    }
    SchemaStore *store = schema_store_create(arena, remote);
    return build(store, source_create(store->arena, text_copy(store->arena, name), text), error);
}

void openapi_warnings(const OpenApi *spec, Error *error) {
    OpenApiState *state = spec->state;
    pthread_mutex_lock(&state->store->lock);
    while (state->flaws_reported < state->store->flaws.problems.count) {
        Problem *flaw = &state->store->flaws.problems.items[state->flaws_reported++];
        error_append(error, &(Error){.problems = {flaw, 1}});
    }
    pthread_mutex_unlock(&state->store->lock);
}
