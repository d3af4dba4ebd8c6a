#include "rpc/source.h"

#include "base/file.h"
#include "data/json.h"
#include "rpc/grpc.h"

/* Each is compared with all the others, for its name and its keys. */
enum { METHOD_LIMIT = 10000 };

static const OpenApi *adopt(Arena *arena, const char *name, const Value *document, String *text,
                            Error *error) {
    if (!document)
        return NULL;
    Buffer out = {.arena = arena};
    json_write(&out, document, JSON_INDENTED | JSON_VALID_UTF8);
    buffer_add_byte(&out, '\n');
    *text = buffer_string(&out);

    return openapi_parse(arena, name, *text, NULL, error);
}

const OpenApi *source_parse(Arena *arena, const char *name, String *text,
                            const RemoteFetcher *remote, Error *error) {
    const Value *document = NULL;
    const Envelope *envelope = envelope_translate(arena, name, *text, &document, error);
    return envelope ? adopt(arena, envelope->saved_name, document, text, error)
                    : openapi_parse(arena, name, *text, remote, error);
}

static const OpenApi *adopt_services(Arena *arena, const ProtoTypes *types,
                                     const NameList *reflected, const char *proto, String *text,
                                     Error *error) {
    ProtoServices services = {0};
    if (!proto_describe_services(arena, types, reflected, &services, error))
        return NULL;
    if (services.methods.count > METHOD_LIMIT) {
        error_fail(error, "the services have more methods than the limit of %d", METHOD_LIMIT);
        return NULL;
    }
    if (services.methods.count > 0)
        return adopt(arena, "grpc.json", grpc_translate(arena, &services, proto), text, error);
    error_fail(error, "the protobuf types have no service with a method");
    return NULL;
}

static const ProtoTypes *types_of(Arena *arena, const char *name, const NameList *import_paths) {
    return proto_types_create(arena, &(NameList){.items = &name, .count = 1}, import_paths,
                              NO_LOCATION);
}

const OpenApi *source_load_protobuf(Arena *arena, const char *name, const NameList *import_paths,
                                    String *text, Error *error) {
    return adopt_services(arena, types_of(arena, name, import_paths), &(NameList){0},
                          SAVED_DESCRIPTORS, text, error);
}

const OpenApi *source_load(Arena *arena, const char *path, const NameList *import_paths,
                           const RemoteFetcher *remote, String *text, Error *error) {
    if (path_is_protobuf(path))
        return source_load_protobuf(arena, path, import_paths, text, error);
    return file_read(arena, path, OPENAPI_SIZE_LIMIT, text, error)
               ? source_parse(arena, path, text, remote, error)
               : NULL;
}

const OpenApi *source_reflect(Arena *arena, Client *client, const Request *request, String *text,
                              Error *error) {
    const ProtoTypes *types = types_of(arena, PROTO_REFLECTION, NULL);
    NameList services = {0};
    return proto_reflect_services(arena, client, request, types, &services, error)
               ? adopt_services(arena, types, &services, PROTO_REFLECTION, text, error)
               : NULL;
}
