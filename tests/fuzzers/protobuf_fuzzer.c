/* A gRPC message with every kind of field, taken both as a template's JSON and as a server's
 * bytes. */
#include "fuzzer.h"
#include "wire/protobuf/types.h"

static MessageType parcel_type(void) {
    static Arena *arena;
    static Method method;
    if (!arena) {
        arena = arena_create();
        NameList files = {0};
        LIST_PUSH(arena, &files, AAT_SOURCE_DIR "/tests/harness/lockers/lockers.proto");
        const ProtoTypes *types = proto_types_create(arena, &files, NULL, NO_LOCATION);
        REQUIRE(types_find_method(types, STRING("lockers.v1.Lockers/Echo"), &method, NO_LOCATION,
                                  NULL) == METHOD_FOUND);
    }
    return method.request;
}

static void check_decoding(Arena *arena, String bytes) {
    Error error = {.arena = arena};
    String json;
    bool decoded = message_decode(arena, parcel_type(), bytes, &json, &error);
    require_explained(decoded, &error);
    if (decoded)
        REQUIRE(value_is(json_parse(arena, json, NULL), VALUE_OBJECT));
}

void fuzz(Arena *arena, String input) {
    Error error = {.arena = arena};
    String bytes;
    bool encoded = message_encode(arena, parcel_type(), input, &bytes, &error);
    require_explained(encoded, &error);
    check_decoding(arena, encoded ? bytes : input);
}
