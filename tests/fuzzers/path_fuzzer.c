/* A JSON path and a document to look it up in. */
#include "data/json_path.h"
#include "fuzzer.h"

/* Any text, once escaped, is a path to the member of that name. */
static void check_escaping(Arena *arena, String key) {
    Error error = {.arena = arena};
    const JsonPath *path = json_path_compile(arena, json_path_escape(arena, key),
                                             JSON_PATH_AS_WRITTEN, NO_LOCATION, &error);
    Value *object = value_object(arena);
    value_add_member(arena, object, key, value_boolean(true));
    REQUIRE(path && value_is_true(json_path_get(arena, path, object)));
}

void fuzz(Arena *arena, String input) {
    String text = next_part(arena, &input);
    const Value *document = json_parse(arena, next_part(arena, &input), NULL);
    for (JsonPathSyntax syntax = JSON_PATH_AS_WRITTEN; syntax <= JSON_PATH_REWRITTEN; syntax++) {
        Error error = {.arena = arena};
        const JsonPath *path = json_path_compile(arena, text, syntax, NO_LOCATION, &error);
        require_explained(path, &error);
        if (!path)
            continue;
        REQUIRE(string_equal(json_path_text(path), text));
        json_path_outline(arena, path);
        json_encode(arena, json_path_get(arena, path, document));
    }
    if (text.length > 0)
        check_escaping(arena, text);
}
