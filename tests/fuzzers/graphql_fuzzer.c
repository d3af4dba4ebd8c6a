/* A GraphQL schema, as SDL or as introspection gives it; and the same bytes as an answer. */
#include "base/file.h"
#include "fuzzer.h"
#include "rpc/extensions.h"
#include "rpc/graphql/graphql.h"

void fuzz(Arena *arena, String input) {
    Error error = {.arena = arena};
    const Value *json = json_parse(arena, input, NULL), *schema = graphql_schema_in(json);
    int status =
        graphql_read_answer(arena, STRING("mutation aat_a { result: a }"), 200, json).status;
    REQUIRE(status == 0 || (status >= 400 && status < 600));

    if (!schema)
        schema = graphql_parse_sdl(arena, source_create(arena, "a.graphql", input), &error);
    const Value *document = schema ? graphql_translate(arena, schema, &error) : NULL;
    require_explained(document != NULL, &error);
    VALUE_EACH_MEMBER (path, value_get(document, "paths")) {
        String text = value_as_string(value_get(value_child(path->value, 0), EXTENSION_GRAPHQL));
        REQUIRE(string_ends_with(text, STRING(" }")) && !string_contains(text, STRING("{{")) &&
                !string_contains(text, STRING("\"")));
    }
}
