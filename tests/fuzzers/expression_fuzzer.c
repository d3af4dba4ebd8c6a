/* A text with {{expressions}}, and an object that serves as inputs, outputs and variables. */
#include "fuzzer.h"
#include "lang/expression.h"

static const Value *find_output(void *state, const char *step, const char *output) {
    return value_get(value_get(state, step), output);
}

static String find_variable(void *state, const char *key) {
    return value_as_string(value_get(state, key));
}

static const char *rename_step(void *state, const char *step) {
    (void)state, (void)step;
    return "renamed";
}

static void check_renaming(Arena *arena, String text, const References *before) {
    Error error = {.arena = arena};
    String renamed = expression_rename_in_text(arena, text, rename_step, NULL);
    const Expression *expression = expression_compile(arena, value_string(arena, renamed), &error);
    REQUIRE(expression);
    const References *after = expression_references(expression);
    REQUIRE(after->count == before->count);
    for (size_t i = 0; i < after->count; i++) {
        const Reference *reference = &after->items[i];
        REQUIRE(text_equal(reference->name, before->items[i].name));
        REQUIRE(text_equal(reference->step, before->items[i].step ? "renamed" : NULL));
    }
}

void fuzz(Arena *arena, String input) {
    String text = next_part(arena, &input);
    const Value *known = json_parse(arena, next_part(arena, &input), NULL);
    Error error = {.arena = arena};
    const Expression *expression = expression_compile(arena, value_string(arena, text), &error);
    require_explained(expression, &error);
    if (!expression) {
        expression_rename_in_text(arena, text, rename_step, NULL);
        return;
    }
    check_renaming(arena, text, expression_references(expression));

    ExpressionScope scope = {.inputs = value_is(known, VALUE_OBJECT) ? known : NULL,
                             .now = 1900000000 * SECOND,
                             .state = (void *)known,
                             .output = find_output,
                             .env = find_variable};
    const Value *result = expression_evaluate(arena, expression, &scope, &error);
    require_explained(result, &error);
    REQUIRE(json_parse(arena, json_encode(arena, result), NULL));
    if (!string_contains(text, STRING("{{")))
        REQUIRE(string_equal(value_as_string(result), text));
}
