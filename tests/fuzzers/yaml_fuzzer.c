/* A YAML file, in any encoding. What is read from it must survive being written and read again. */
#include "base/file.h"
#include "data/yaml.h"
#include "fuzzer.h"

/* Aliases let a few lines stand for a million nodes, which would only slow the search down. */
static bool fits(const Value *value, size_t *nodes_left) {
    if ((*nodes_left)-- == 0)
        return false;
    VALUE_EACH_ITEM (item, value)
        if (!fits(item, nodes_left))
            return false;
    VALUE_EACH_MEMBER (member, value)
        if (!fits(member->value, nodes_left))
            return false;
    return true;
}

void fuzz(Arena *arena, String input) {
    Error error = {.arena = arena};
    const Source *source = source_create(arena, "input.yaml", input);
    require_explained(yaml_parse(arena, source, YAML_STRICT, &error), &error);

    const Value *value = yaml_parse(arena, source, YAML_LENIENT, &error);
    if (!value || !fits(value, &(size_t){10000}))
        return;
    Error second = {.arena = arena};
    const Source *rewritten = source_create(arena, "written.yaml", yaml_encode(arena, value));
    REQUIRE(value_equal(yaml_parse(arena, rewritten, YAML_STRICT, &second), value));
    REQUIRE(!error_failed(&second));
}
