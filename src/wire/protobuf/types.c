#include "wire/protobuf/types.h"

#include <pthread.h>

#include "base/map.h"
#include "wire/protobuf/pool.h"

/* All that changes after proto_types_create. */
typedef struct {
    pthread_mutex_t lock;
    Arena *arena;
    const ProtobufPool *standard; /* NULL until the first use */
    const ProtobufPool *declared; /* from the files; NULL if they do not load */
    Error problems;               /* of the files */
    Map reflected;                /* a pool for each service that a server has described */
} Loaded;

struct ProtoTypes {
    NameList files, import_paths;
    bool reflection;
    Location location;
    Loaded *loaded;
};

static void release_arena(void *arena) {
    arena_destroy(arena);
}

const ProtoTypes *proto_types_create(Arena *arena, const NameList *files,
                                     const NameList *import_paths, Location location) {
    ProtoTypes *types = ARENA_NEW(arena, ProtoTypes);
    types->location = location;
    LIST_EACH (const char *const, file, files) {
        if (text_equal(*file, PROTO_REFLECTION))
            types->reflection = true;
        else
            LIST_PUSH(arena, &types->files, text_copy(arena, *file));
    }
    for (size_t i = 0; import_paths && i < import_paths->count; i++)
        LIST_PUSH(arena, &types->import_paths, text_copy(arena, import_paths->items[i]));

    /* Loading may happen on any thread, so it cannot use the caller's arena. */
    Arena *own = arena_create();
    arena_defer(arena, release_arena, own);
    types->loaded = ARENA_NEW(own, Loaded);
    *types->loaded =
        (Loaded){.lock = PTHREAD_MUTEX_INITIALIZER, .arena = own, .problems = {.arena = own}};
    return types;
}

bool proto_types_load(const ProtoTypes *types, Error *error) {
    Loaded *loaded = types->loaded;
    pthread_mutex_lock(&loaded->lock);
    if (!loaded->standard) {
        loaded->standard = pool_load_standard(loaded->arena);
        loaded->declared = pool_load_files(loaded->arena, &types->files, &types->import_paths,
                                           loaded->standard, types->location, &loaded->problems);
    }
    pthread_mutex_unlock(&loaded->lock);
    if (error)
        error_append(error, &loaded->problems);
    return loaded->declared != NULL;
}

MessageType types_standard(const ProtoTypes *types, const char *name) {
    const ProtobufPool *pool = types->loaded->standard;
    return (MessageType){pool, protobuf_find_message(pool, name)};
}

static void release_pool(void *pool) {
    protobuf_pool_destroy(pool);
}

void types_learn(const ProtoTypes *types, String service, ProtobufPool *pool) {
    Loaded *loaded = types->loaded;
    pthread_mutex_lock(&loaded->lock);
    arena_defer(loaded->arena, release_pool, pool);
    map_put(loaded->arena, &loaded->reflected, string_copy(loaded->arena, service), pool);
    pthread_mutex_unlock(&loaded->lock);
}

static String without_leading_slash(String rpc) {
    return string_slice(rpc, string_starts_with(rpc, STRING("/")), NOT_FOUND);
}

String rpc_service(String rpc) {
    rpc = without_leading_slash(rpc);
    return string_slice(rpc, 0, string_find_byte(rpc, '/', 0));
}

static bool has_service(const ProtobufPool *pool, String service) {
    ProtobufMethod method;
    for (size_t i = 0; protobuf_method(pool, i, &method); i++)
        if (string_is(service, method.service))
            return true;
    return false;
}

const ProtobufPool *types_declared(const ProtoTypes *types) {
    return types->loaded->declared;
}

const ProtobufPool *types_pool_for(const ProtoTypes *types, String service) {
    Loaded *loaded = types->loaded;
    if (!types->reflection || has_service(loaded->declared, service))
        return loaded->declared;
    pthread_mutex_lock(&loaded->lock);
    const ProtobufPool *pool = map_get(&loaded->reflected, service);
    pthread_mutex_unlock(&loaded->lock);
    return pool;
}

static void report_unknown(const ProtobufPool *pool, String service, String name, Location location,
                           Error *error) {
    Arena *arena = error->arena;
    NameList services = {0}, methods = {0};
    ProtobufMethod method;
    for (size_t i = 0; protobuf_method(pool, i, &method); i++) {
        names_add_unique(arena, &services, method.service);
        if (string_is(service, method.service))
            LIST_PUSH(arena, &methods, method.name);
    }
    if (methods.count > 0) {
        error_set(error, location, "unknown gRPC method %s in service %s",
                  string_quote(arena, name), string_quote(arena, service));
        error_suggest(error, name, &methods);
    } else {
        error_set(error, location, "unknown gRPC service %s", string_quote(arena, service));
        error_suggest(error, service, &services);
    }
}

MethodLookup types_find_method(const ProtoTypes *types, String rpc, Method *method,
                               Location location, Error *error) {
    if (!proto_types_load(types, error))
        return METHOD_INVALID;
    String service, name;
    if (!string_cut(without_leading_slash(rpc), '/', &service, &name)) {
        if (error)
            error_set(error, location, "rpc %s is not of the form pkg.Service/Method",
                      string_quote(error->arena, rpc));
        return METHOD_INVALID;
    }
    const ProtobufPool *pool = types_pool_for(types, service);
    if (!pool)
        return METHOD_UNASKED;
    ProtobufMethod found;
    for (size_t i = 0; protobuf_method(pool, i, &found); i++) {
        if (!string_is(name, found.name) || !string_is(service, found.service))
            continue;
        *method = (Method){{pool, found.request}, {pool, found.reply}, found.gives_stream};
        if (found.takes_stream && error)
            error_set(error, location,
                      "%s takes a stream of messages; client streaming is not supported",
                      string_quote(error->arena, rpc));
        return found.takes_stream ? METHOD_INVALID : METHOD_FOUND;
    }
    if (error)
        report_unknown(pool, service, name, location, error);
    return METHOD_INVALID;
}
