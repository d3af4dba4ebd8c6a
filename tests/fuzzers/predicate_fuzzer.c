/* A predicate, and an object that is both its subject and the inputs of its expressions. */
#include "fuzzer.h"
#include "lang/predicate.h"

static void check_negation(Arena *arena, String text, const Value *subject, bool holds) {
    Error error = {.arena = arena};
    String negated = string_concat(arena, string_concat(arena, STRING("!("), text), STRING(")"));
    const Predicate *opposite =
        predicate_compile(arena, negated, PREDICATE_PLAIN, NO_LOCATION, &error);
    /* The two added levels may pass the nesting limit. */
    REQUIRE(opposite || text.length > NESTING_LIMIT / 2);
    bool opposite_holds;
    if (opposite)
        REQUIRE(predicate_test(opposite, subject, &opposite_holds, &error) &&
                opposite_holds != holds);
}

void fuzz(Arena *arena, String input) {
    String text = next_part(arena, &input);
    const Value *subject = json_parse(arena, next_part(arena, &input), NULL);
    ExpressionScope scope = {.inputs = value_is(subject, VALUE_OBJECT) ? subject : NULL};
    for (PredicateStrings strings = PREDICATE_PLAIN; strings <= PREDICATE_EXPANDED; strings++) {
        Error error = {.arena = arena};
        const Predicate *predicate = predicate_compile(arena, text, strings, NO_LOCATION, &error);
        if (predicate) {
            REQUIRE(predicate_field_roots(predicate)->count <= predicate_fields(predicate)->count);
            predicate = predicate_expand(arena, predicate, &scope, &error);
        }
        bool holds;
        bool evaluated = predicate && predicate_test(predicate, subject, &holds, &error);
        require_explained(evaluated, &error);
        if (evaluated && strings == PREDICATE_PLAIN)
            check_negation(arena, text, subject, holds);
    }
}
