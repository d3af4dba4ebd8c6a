#include "openapi/document/documents.h"

#include <sys/stat.h>

#include "base/encoding.h"
#include "base/file.h"
#include "data/json_path.h"
#include "data/yaml.h"
#include "openapi/document/identifiers.h"
#include "openapi/document/uri.h"
#include "openapi/openapi.h"

enum { SMALL_OBJECT = 24, DOCUMENT_LIMIT = 20000 };

static const char remote_hint[] = "pass --allow-remote-refs to fetch it, or refer to a local copy";

static void refuse_remote_references(Documents *documents, const PlaceList *references,
                                     Error *error) {
    Map seen = {0};
    LIST_EACH (const DocumentPlace, place, references) {
        String address;
        String fragment;
        string_cut(place->value->text, '#', &address, &fragment);
        String uri = uri_resolve(documents->arena, place->resource->uri, address);
        if (!uri_is_remote(uri) || map_get(&documents->resources, uri) ||
            !map_put(documents->arena, &seen, uri, place))
            continue;
        error_set(error, place->value->location, "$ref %s is a URL",
                  string_quote(error->arena, uri));
        error_hint(error, "%s", remote_hint);
    }
}

DocumentPlace documents_add(Documents *documents, String uri, const Value *root,
                            SchemaDialect dialect, Error *error) {
    SchemaResource *resource = ARENA_NEW(documents->arena, SchemaResource);
    *resource = (SchemaResource){uri, root, dialect, .remote = uri_is_remote(uri)};
    map_put(documents->arena, &documents->resources, uri, resource);
    PlaceList references = identifiers_register(documents, resource);
    if (error && !documents->remote.fetch)
        refuse_remote_references(documents, &references, error);
    return documents_enter(documents, (DocumentPlace){.resource = resource}, root);
}

DocumentPlace documents_enter(const Documents *documents, DocumentPlace parent,
                              const Value *value) {
    SchemaResource *own =
        documents->embedded.count ? map_get_pointer(&documents->embedded, value) : NULL;
    return (DocumentPlace){value, own ? own : parent.resource};
}

const Value *documents_lookup(Documents *documents, const Value *object, String key) {
    if (!value_is(object, VALUE_OBJECT) || object->count <= SMALL_OBJECT)
        return value_lookup(object, key);
    Map *index = map_get_pointer(&documents->indexes, object);
    if (!index) {
        index = ARENA_NEW(documents->arena, Map);
        for (size_t i = object->count; i-- > 0;)
            map_put(documents->arena, index, object->members[i].key, object->members[i].value);
        map_put_pointer(documents->arena, &documents->indexes, object, index);
    }
    return map_get(index, key);
}

static const Source *fetch_source(Documents *documents, String uri, Error *error) {
    if (!documents->remote.fetch) {
        error_fail(error, "it is a URL: %s", remote_hint);
        return NULL;
    }
    String text;
    if (!documents->remote.fetch(documents->remote.state, documents->arena, uri.bytes, &text,
                                 error))
        return NULL;
    return source_create(documents->arena, uri.bytes, text);
}

static const Source *read_source(Documents *documents, String uri, Error *error) {
    if (uri_is_remote(uri))
        return fetch_source(documents, uri, error);
    const char *path = uri_to_path(documents->arena, uri);
    struct stat status;
    if (!path)
        error_fail(error, "no document has that identifier");
    else if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        error_fail(error, "%s is not a regular file", text_quote(error->arena, path));
    else
        return source_read(documents->arena, path, OPENAPI_SIZE_LIMIT, error);
    return NULL;
}

static const char *find_resource(Documents *documents, const SchemaResource *from, String uri,
                                 SchemaResource **resource) {
    if (from->remote && uri_to_path(documents->arena, uri))
        return "a document from a URL cannot refer to a file";
    *resource = map_get(&documents->resources, uri);
    const char *failure = map_get(&documents->failures, uri);
    if (*resource || failure)
        return *resource ? NULL : failure;
    if (documents->resources.count >= DOCUMENT_LIMIT)
        return text_format(documents->arena, "more than %d documents", DOCUMENT_LIMIT);

    Error error = {.arena = documents->arena};
    const Source *source = read_source(documents, uri, &error);
    const Value *root = source ? document_parse(documents->arena, source, &error) : NULL;
    if (root) {
        *resource = documents_add(documents, uri, root, from->dialect, NULL).resource;
        return NULL;
    }
    failure = error_message(documents->arena, &error);
    map_put(documents->arena, &documents->failures, uri, failure);
    return failure;
}

static bool holds_components(String key) {
    return string_is(key, "schemas") || string_is(key, "definitions") || string_is(key, "$defs");
}

static bool follow_pointer(Documents *documents, String pointer, DocumentPlace *place) {
    String rest = string_slice(pointer, 1, NOT_FOUND);
    String key = {0};
    bool named = true; /* a file of schemas lists them at its top */
    for (String token; place->value && string_next_piece(&rest, '/', &token);) {
        named = !key.bytes || holds_components(key);
        key = json_pointer_unescape(documents->arena, token);
        uint64_t index;
        const Value *child = value_is(place->value, VALUE_ARRAY) && string_to_uint64(key, &index)
                                 ? value_at(place->value, index)
                                 : documents_lookup(documents, place->value, key);
        *place = documents_enter(documents, *place, child);
    }
    place->name = named ? string_to_text(documents->arena, key) : NULL;
    return place->value != NULL;
}

static bool find_fragment(Documents *documents, String fragment, DocumentPlace *place) {
    String decoded = percent_decode(documents->arena, fragment, false);
    if (decoded.bytes[0] != '/') {
        *place = documents_enter(documents, *place, map_get(&place->resource->anchors, decoded));
        return place->value != NULL;
    }
    /* Many documents leave a % in a key unescaped. */
    DocumentPlace start = *place;
    if (follow_pointer(documents, decoded, place))
        return true;
    *place = start;
    return follow_pointer(documents, fragment, place);
}

const char *documents_resolve(Documents *documents, SchemaResource *from, String reference,
                              DocumentPlace *target) {
    Arena *arena = documents->arena;
    String address;
    String fragment = {0};
    string_cut(reference, '#', &address, &fragment);
    SchemaResource *resource = from;
    const char *failure = NULL;
    if (address.length)
        failure = find_resource(documents, from, uri_resolve(arena, from->uri, address), &resource);
    if (failure)
        return text_format(arena, "$ref %s cannot be read: %s", string_quote(arena, reference),
                           failure);

    DocumentPlace place =
        documents_enter(documents, (DocumentPlace){.resource = resource}, resource->root);
    if (fragment.length && !find_fragment(documents, fragment, &place))
        return text_format(arena, "$ref %s points at nothing", string_quote(arena, reference));
    if (!fragment.length && address.length)
        place.name = path_without_extension(arena, path_base(string_to_text(arena, address)));
    *target = place;
    return NULL;
}

const char *documents_endless_chain(Arena *arena, String reference) {
    return text_format(arena, "$ref %s leads only to other references: a cycle, or more than %d",
                       string_quote(arena, reference), NESTING_LIMIT);
}

const char *documents_follow(Documents *documents, DocumentPlace *place) {
    for (int hops = 0;; hops++) {
        const Value *reference = value_get(place->value, "$ref");
        if (!value_is(reference, VALUE_STRING))
            return NULL;
        if (hops == NESTING_LIMIT)
            return documents_endless_chain(documents->arena, reference->text);
        const char *failure = documents_resolve(documents, place->resource, reference->text, place);
        if (failure)
            return failure;
    }
}
