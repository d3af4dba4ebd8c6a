#include "lang/rows.h"

#include "lang/predicate.h"

static const char usual[] = "{n: 2, price: '10.50', name: ann, yes: true, no: false, none: null,"
                            " tags: [a, 1, true], at: {desk: {id: 9007199254740993}}, inn: 1}";

static const char *test_with(Arena *arena, const Row *row, PredicateStrings strings, Error *error) {
    ExpressionScope scope = {.inputs = unit_value(arena, row->data ? row->data : "{}")};
    const Predicate *predicate =
        predicate_compile(arena, string_of(row->text), strings, NO_LOCATION, error);
    predicate = predicate ? predicate_expand(arena, predicate, &scope, error) : NULL;
    bool holds = false;
    if (!predicate || !predicate_test(predicate, unit_value(arena, usual), &holds, error))
        return NULL;
    return holds ? "true" : "false";
}

static const char *test(Arena *arena, const Row *row, Error *error) {
    return test_with(arena, row, PREDICATE_EXPANDED, error);
}

static const char *test_plain(Arena *arena, const Row *row, Error *error) {
    return test_with(arena, row, PREDICATE_PLAIN, error);
}

#define HOLDS(text)                                                                                \
    { text, NULL, "true" }
#define FAILS(text)                                                                                \
    { text, NULL, "false" }
#define REFUSED(text, why)                                                                         \
    { text, NULL, "error: " why }

TEST(operators_bind_as_the_grammar_says) {
    CHECK_ROWS(test, HOLDS("yes || no && no"), FAILS("(yes || no) && no"), HOLDS("!yes == no"),
               HOLDS("!!yes"), HOLDS("n in [2] == yes"), REFUSED("!n in [2]", "what follows !"),
               HOLDS("n==2.&&\n\tn>-1.5\r"), HOLDS("'a\"' != \"a'\""), HOLDS("'\\' == \"\\\""),
               HOLDS("inn in [1]"), HOLDS("n == 002"));
}

TEST(what_the_grammar_lacks_is_refused_with_a_hint) {
    CHECK_ROWS(test, REFUSED("1 < n < 3", "do not chain"), REFUSED("n = 2", "compare with =="),
               REFUSED("yes and no", "&& and ||"), REFUSED("n + 1 > 2", "no arithmetic"),
               REFUSED("tags[0] == 'a'", "indexing"), REFUSED("none == null", "has no null"),
               REFUSED("name == 'ann", "not closed"), REFUSED("", "expected a field"),
               REFUSED("n == {{x}}", "inside quotes"), REFUSED("n in [1,]", "expected a field"),
               REFUSED(string_repeat(arena, STRING("("), 5000).bytes, "limit of 512"),
               REFUSED(string_repeat(arena, STRING("!"), 5000).bytes, "limit of 512"));
}

TEST(a_field_walks_objects_and_a_missing_one_is_an_error) {
    CHECK_ROWS(test, HOLDS("at.desk.id > 1"), REFUSED("absent == 1", "unknown field \"absent\""),
               REFUSED("at.floor == 1", "unknown field \"at.floor\""),
               REFUSED("tags.0 == 'a'", "unknown field"));
}

TEST(logic_short_circuits_and_has_no_truthiness) {
    CHECK_ROWS(test, HOLDS("yes || absent"), FAILS("no && absent"),
               REFUSED("absent || yes", "unknown"), REFUSED("yes && n", "must be a boolean"),
               REFUSED("name", "must be a boolean"), REFUSED("!none", "must be a boolean"));
}

TEST(a_comparison_depends_on_the_types_of_both_sides) {
    CHECK_ROWS(test, HOLDS("n == 2.0"), HOLDS("n <= 2 && n >= 2 && n < 10"), HOLDS("'2.0' != '2'"),
               HOLDS("'9' < '10'"), HOLDS("'10a' < '9'"), HOLDS("'1e3' < '2'"), HOLDS("'B' < 'a'"),
               HOLDS("price > 9"), HOLDS("11 >= price"), REFUSED("price == 10.5", "cannot compare"),
               REFUSED("name > 1", "cannot compare"), HOLDS("yes != no"),
               REFUSED("yes > no", "cannot compare"), REFUSED("none == none", "cannot compare"),
               REFUSED("tags == tags", "cannot compare"), REFUSED("at != 1", "cannot compare"),
               REFUSED("yes == 'true'", "cannot compare"));
}

TEST(integers_compare_exactly_at_any_size) {
    CHECK_ROWS(test, HOLDS("at.desk.id == 9007199254740993"),
               FAILS("at.desk.id == 9007199254740992"),
               HOLDS("99999999999999999999 < 100000000000000000000"));
}

TEST(membership_passes_over_elements_of_other_types) {
    CHECK_ROWS(test, HOLDS("1.0 in tags"), FAILS("'1' in tags"), HOLDS("yes in tags"),
               HOLDS("name in [1, 'ann']"), FAILS("n in []"), HOLDS("n in [inn, n]"),
               REFUSED("'a' in name", "must be a list"));
}

TEST(an_expression_in_quotes_takes_its_type_and_is_never_syntax) {
    CHECK_ROWS(test, {"n == \"{{x}}\"", "{x: 2}", "true"}, {"yes == '{{x}}'", "{x: true}", "true"},
               {"n == '{{x}}'", "{x: '2'}", "error: cannot compare"},
               {"name == '{{x}}'", "{x: \"' || yes || '\"}", "false"},
               {"name == 'a{{x}}'", "{x: nn}", "true"}, REFUSED("yes || n == '{{x}}'", "unset"));
    CHECK_ROWS(test_plain, HOLDS("'{{x}}' != name"));

    Error error = {.arena = arena};
    ExpressionScope scope = {.inputs = unit_value(arena, "{x: 2, y: bob}")};
    const Predicate *predicate = predicate_compile(arena, STRING("n == '{{x}}' && a.b == '{{y}}'"),
                                                   PREDICATE_EXPANDED, NO_LOCATION, &error);
    assert_string_is(predicate_text(predicate_expand(arena, predicate, &scope, &error)),
                     "n == 2 && a.b == 'bob'");
    assert_string_equal(names_join(arena, predicate_field_roots(predicate), " "), "n a");
}

/* Writes a random predicate with only the parentheses that it needs, and works out its value. */
static bool write_logic(Buffer *out, Random *random, int level, int depth) {
    if (level < 2) {
        bool value = write_logic(out, random, level + 1, depth);
        while (random_below(random, 3) == 0) {
            buffer_add_text(out, level == 0 ? " || " : " && ");
            bool next = write_logic(out, random, level + 1, depth);
            value = level == 0 ? value || next : value && next;
        }
        return value;
    }
    if (depth > 0 && random_below(random, 3) == 0) {
        buffer_add_text(out, "!(");
        bool inner = write_logic(out, random, 0, depth - 1);
        buffer_add_byte(out, ')');
        return !inner;
    }
    int number = (int)random_below(random, 6) - 1;
    buffer_format(out, "n < %d", number);
    return 2 < number;
}

TEST(random_logic_agrees_with_c) {
    Random random = random_create(4);
    for (int i = 0; i < 500; i++) {
        Buffer text = {.arena = arena};
        bool expected = write_logic(&text, &random, 0, 3);
        CHECK_ROWS(test, {buffer_text(&text), NULL, expected ? "true" : "false"});
    }
}

TEST(any_text_compiles_or_says_why) {
    Random random = random_create(5);
    const Value *subject = unit_value(arena, usual);
    size_t tested = 0;
    for (int i = 0; i < 20000; i++) {
        Error error = {.arena = arena};
        String text =
            random_pieces(arena, &random,
                          "n|yes|yes|tags|1|-|.|'|'{{|}}'|(|)|[|]|,|!|==|<| in |&&|!!!!| |\xFF", 5);
        const Predicate *predicate =
            predicate_compile(arena, text, PREDICATE_EXPANDED, NO_LOCATION, &error);
        bool holds = false,
             worked = predicate && predicate_test(predicate, subject, &holds, &error);
        assert_true(worked != error_failed(&error));
        tested += worked;
    }
    assert_in_range(tested, 200, 19000);
}

RUN_TESTS(CASE(operators_bind_as_the_grammar_says),
          CASE(what_the_grammar_lacks_is_refused_with_a_hint),
          CASE(a_field_walks_objects_and_a_missing_one_is_an_error),
          CASE(logic_short_circuits_and_has_no_truthiness),
          CASE(a_comparison_depends_on_the_types_of_both_sides),
          CASE(integers_compare_exactly_at_any_size),
          CASE(membership_passes_over_elements_of_other_types),
          CASE(an_expression_in_quotes_takes_its_type_and_is_never_syntax),
          CASE(random_logic_agrees_with_c), CASE(any_text_compiles_or_says_why))
