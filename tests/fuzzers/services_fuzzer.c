/* What describes gRPC services: the same bytes as a .proto file, as a descriptor set and as an
 * answer of reflection. Whatever links is translated, and made into a project. */
#include "fuzzer.h"
#include "infer/project/generate.h"
#include "project/project.h"
#include "rpc/grpc.h"
#include "wire/grpc_call.h"
#include "wire/protobuf/types.h"

typedef enum { AS_SOURCE, AS_SET, AS_ANSWER, WAY_COUNT } Way;

static const char *read_source(void *input, const char *name, size_t *length) {
    *length = ((const String *)input)->length;
    return text_equal(name, "a.proto") ? ((const String *)input)->bytes : NULL;
}

static ProtobufPool *link_pool(Arena *arena, const ProtoTypes *types, String input, Way way) {
    ProtobufPool *pool =
        protobuf_pool_create(&(ProtobufHost){.read_source = read_source, .state = &input},
                             types_standard(types, "google.rpc.Status").pool, way == AS_ANSWER);
    if (way == AS_SOURCE)
        protobuf_add_source(pool, "a.proto");
    bool is_read =
        way == AS_SOURCE ||
        (way == AS_SET
             ? protobuf_add_set(pool, input.bytes, input.length)
             : reflection_add_files(arena, reflection_read_answer(arena, types, input), pool));
    if (is_read && protobuf_pool_seal(pool) && protobuf_method(pool, 0, &(ProtobufMethod){0}))
        return pool;
    protobuf_pool_destroy(pool);
    return NULL;
}

static const ProtoTypes *reflected_types(Arena *arena) {
    const char *word = PROTO_REFLECTION;
    const ProtoTypes *types =
        proto_types_create(arena, &(NameList){.items = &word, .count = 1}, NULL, NO_LOCATION);
    REQUIRE(proto_types_load(types, NULL));
    return types;
}

static void check_translation(Arena *arena, ProtobufPool *pool) {
    const ProtoTypes *types = reflected_types(arena);
    ProtobufMethod first;
    protobuf_method(pool, 0, &first);
    types_learn(types, string_of(first.service), pool);
    Error error = {.arena = arena};
    ProtoServices services = {0};
    REQUIRE(proto_describe_services(arena, types, &(NameList){.items = &first.service, .count = 1},
                                    &services, &error));
    Buffer text = {.arena = arena};
    json_write(&text, grpc_translate(arena, &services, PROTO_REFLECTION), JSON_VALID_UTF8);
    const OpenApi *spec = openapi_parse(arena, "grpc.json", buffer_string(&text), NULL, &error);
    REQUIRE(spec && spec->entries.count == services.methods.count);
    GeneratedNodes nodes = {0};
    bool is_generated = generate_nodes(arena, spec, &(OperationFilter){0}, &nodes, &error);
    require_explained(is_generated, &error);
    Value *templates = value_array(arena);
    LIST_EACH (const GeneratedNode, node, &nodes)
        value_push(arena, templates, node->template);
    ProjectDocuments documents = {.graph = generate_graph(arena, spec, PROTO_REFLECTION, &nodes),
                                  .templates = templates};
    REQUIRE(!is_generated || project_decode(arena, &documents, &error));
}

void fuzz(Arena *arena, String input) {
    /* Loading the standard types takes far longer than refusing most inputs. */
    static const ProtoTypes *standard;
    static Arena *lasting;
    if (!standard)
        standard = reflected_types(lasting = arena_create());
    for (Way way = AS_SOURCE; way < WAY_COUNT; way++) {
        ProtobufPool *pool = link_pool(arena, standard, input, way);
        if (pool)
            check_translation(arena, pool);
    }
}
