/* From .proto text and descriptor sets to operations. */
#include "unit.h"

#include "base/random.h"
#include "openapi/openapi.h"
#include "openapi/sample.h"
#include "rpc/grpc.h"
#include "wire/grpc_call.h"
#include "wire/protobuf/types.h"

enum { MESSAGES = 4, FIELDS = 6 };

static const char *random_type(Arena *arena, Random *random) {
    static const char *const types[] = {"int32",
                                        "sint64",
                                        "uint32",
                                        "fixed64",
                                        "double",
                                        "bool",
                                        "string",
                                        "bytes",
                                        "E",
                                        "google.protobuf.Timestamp",
                                        "google.protobuf.Duration",
                                        "google.protobuf.Int64Value"};
    return random_below(random, 4) == 0
               ? text_format(arena, "M%d", (int)random_below(random, MESSAGES))
               : types[random_below(random, COUNT_OF(types))];
}

static String random_source(Arena *arena, Random *random) {
    static const char *const before[] = {"", "", "optional ", "repeated ", "map<string, "};
    Buffer out = {.arena = arena};
    buffer_add_text(&out, "syntax = 'proto3'; import 'google/protobuf/timestamp.proto';"
                          "import 'google/protobuf/duration.proto';"
                          "import 'google/protobuf/wrappers.proto';"
                          "enum E { E_UNSPECIFIED = 0; ONE = 1; } service S {");
    for (int i = 0; i < MESSAGES; i++)
        buffer_format(&out, "rpc Call%d(M%d) returns (%sM0);", i, i, i % 2 ? "stream " : "");
    buffer_add_text(&out, "}");
    for (int i = 0; i < MESSAGES; i++) {
        buffer_format(&out, "message M%d {", i);
        for (int number = (int)random_below(random, FIELDS); number > 0; number--) {
            const char *label = before[random_below(random, COUNT_OF(before))];
            buffer_format(&out, "%s%s%s some_field%d = %d;", label, random_type(arena, random),
                          *label == 'm' ? ">" : "", number, number);
        }
        buffer_add_text(&out, "}");
    }
    return buffer_string(&out);
}

static const char *read_source(void *text, const char *name, size_t *length) {
    *length = ((const String *)text)->length;
    return text_equal(name, "a.proto") ? ((const String *)text)->bytes : NULL;
}

static ProtobufPool *pool_of_source(String text) {
    ProtobufPool *pool = protobuf_pool_create(
        &(ProtobufHost){.read_source = read_source, .state = &text}, NULL, false);
    protobuf_add_source(pool, "a.proto");
    assert_true(protobuf_pool_seal(pool));
    return pool;
}

/* Takes the pool over. */
static const ProtoTypes *types_with(Arena *arena, ProtobufPool *pool) {
    const char *word = PROTO_REFLECTION;
    const ProtoTypes *types =
        proto_types_create(arena, &(NameList){.items = &word, .count = 1}, NULL, NO_LOCATION);
    types_learn(types, STRING("S"), pool);
    return types;
}

static const OpenApi *translated(Arena *arena, const ProtoTypes *types) {
    Error error = {.arena = arena};
    const char *service = "S";
    ProtoServices services = {0};
    assert_true(proto_describe_services(arena, types, &(NameList){.items = &service, .count = 1},
                                        &services, &error));
    Buffer text = {.arena = arena};
    json_write(&text, grpc_translate(arena, &services, PROTO_REFLECTION), JSON_VALID_UTF8);
    const OpenApi *spec = openapi_parse(arena, "grpc.json", buffer_string(&text), NULL, &error);
    assert_non_null(spec);
    assert_int_equal(spec->entries.count, services.methods.count);
    return spec;
}

static String set_of(Arena *arena, const ProtobufPool *pool) {
    Buffer set = {.arena = arena};
    protobuf_write_set(pool, sink_of(&set));
    return buffer_string(&set);
}

TEST(what_a_schema_allows_is_encoded_and_decodes_to_what_it_allows) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        Random random = random_create(seed);
        const ProtoTypes *types = types_with(arena, pool_of_source(random_source(arena, &random)));
        const OpenApi *spec = translated(arena, types);
        LIST_EACH (const OpenApiEntry, entry, &spec->entries) {
            const Schema *schema = openapi_operation(spec, entry)->body.items->schema;
            const Value *sample = schema_sample(
                arena, schema, &(SampleOptions){.size = SAMPLE_FULL, .random = &random});
            Error error = {.arena = arena};
            Method method;
            String bytes, json;
            assert_int_equal(
                types_find_method(types, string_of(entry->path), &method, NO_LOCATION, &error),
                METHOD_FOUND);
            if (!message_encode(arena, method.request, json_encode(arena, sample), &bytes,
                                &error) ||
                !message_decode(arena, method.request, bytes, &json, &error))
                fail_msg("%s: %s", json_encode(arena, sample).bytes, error_message(arena, &error));
            assert_true(
                schema_accepts(arena, schema, json_parse(arena, json, NULL), SCHEMA_EITHER_WAY));
        }
    }
}

TEST(a_set_and_an_answer_of_reflection_give_what_their_source_gives) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        Random random = random_create(seed);
        ProtobufPool *source = pool_of_source(random_source(arena, &random));
        String set = set_of(arena, source);
        const ProtoTypes *types = types_with(arena, source);
        const OpenApi *wanted = translated(arena, types);
        /* The files of an answer are a set, in its field 4. */
        Buffer answer = {.arena = arena};
        buffer_add_byte(&answer, 0x22);
        for (size_t rest = set.length; rest > 0; rest >>= 7)
            buffer_add_byte(&answer, (char)((rest & 127) | (rest > 127 ? 128 : 0)));
        buffer_add(&answer, set);
        for (int is_reflected = 0; is_reflected < 2; is_reflected++) {
            ProtobufPool *pool = protobuf_pool_create(&(ProtobufHost){0}, NULL, is_reflected);
            assert_true(
                is_reflected
                    ? reflection_add_files(
                          arena, reflection_read_answer(arena, types, buffer_string(&answer)), pool)
                    : protobuf_add_set(pool, set.bytes, set.length));
            assert_true(protobuf_pool_seal(pool));
            assert_true(
                value_equal(translated(arena, types_with(arena, pool))->root, wanted->root));
        }
    }
}

TEST(a_damaged_set_is_refused_or_translated) {
    Random random = random_create(1);
    ProtobufPool *source = pool_of_source(random_source(arena, &random));
    String set = set_of(arena, source);
    protobuf_pool_destroy(source);
    size_t linked = 0, tries = 400;
    for (size_t i = 0; i < tries; i++) {
        char *bytes = (char *)string_copy(arena, set).bytes;
        bytes[random_below(&random, set.length)] = (char)random_below(&random, 128);
        ProtobufPool *pool = protobuf_pool_create(&(ProtobufHost){0}, NULL, true);
        if (protobuf_add_set(pool, bytes, set.length) && protobuf_pool_seal(pool)) {
            linked++;
            translated(arena, types_with(arena, pool));
        } else {
            protobuf_pool_destroy(pool);
        }
    }
    assert_in_range(linked, 1, tries - 1);
}

RUN_TESTS(CASE(what_a_schema_allows_is_encoded_and_decodes_to_what_it_allows),
          CASE(a_set_and_an_answer_of_reflection_give_what_their_source_gives),
          CASE(a_damaged_set_is_refused_or_translated))
