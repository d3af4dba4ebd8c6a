/* A HAR, Postman or Arazzo file, matched to the spec that is derived from it. No value that is
 * taken from it may be binding, or hold a URL. */
#include "data/yaml.h"
#include "fuzzer.h"
#include "infer/given/derive.h"
#include "infer/given/precedents.h"
#include "infer/given/recording.h"

void fuzz(Arena *arena, String input) {
    Error error = {.arena = arena};
    const Recording *recording = recording_parse(arena, "input", input, &error);
    require_explained(recording, &error);
    const Value *document =
        recording ? recording_derive_spec(arena, recording, "http://api.example/v1", &error) : NULL;
    if (!document)
        return;
    const OpenApi *spec = openapi_parse(arena, "input", yaml_encode(arena, document), NULL, &error);
    require_explained(spec, &error);
    const Catalog *catalog = spec ? catalog_create(arena, spec, &(Selector){0}, &error) : NULL;
    Precedents precedents = {0};
    GivenValues given = {0};
    if (catalog)
        precedents_take(arena, recording, catalog, &precedents, &given);
    LIST_EACH (const GivenValue, value, &given)
        REQUIRE(!value->is_binding &&
                !string_contains(value_as_string(value->value), STRING("://")));
}
