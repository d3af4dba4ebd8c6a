/* Editing the text of a template around its blocks. */
#include "unit.h"

#include "base/random.h"
#include "infer/sync/template_edit.h"

static StringList steps_of(Arena *arena, const char *path) {
    StringList steps = {0};
    for (String rest = string_of(path), step; string_next_piece(&rest, '.', &step);)
        LIST_PUSH(arena, &steps, step);
    return steps;
}

typedef struct {
    const char *text, *name;
    const char *result; /* NULL if it is refused */
    const char *condition;
} Row;

static void assert_edit(Arena *arena, const Row *row, bool is_done, String text) {
    assert_int_equal(is_done, row->result != NULL);
    assert_string_is(text, row->result ? row->result : row->text);
}

TEST(a_member_is_added_beside_one_that_is_always_sent) {
    static const Row rows[] = {
        {"{\n  \"a\": \"{{a}}\"\n}", "n", "{\n  \"a\": \"{{a}}\",\n  \"n\": 1\n}"},
        {"{\"a\": 0{{?b}}, \"b\": {{b}}{{/b}}}", "n",
         "{\"a\": 0{{?n}}, \"n\": 1{{/n}}{{?b}}, \"b\": {{b}}{{/b}}}", "n"},
        {"{\"a\": [{\"s\": \"}\\\"\"}]}", "a.0.n", "{\"a\": [{\"s\": \"}\\\"\", \"n\": 1}]}"},
        {"{\"a\": 0{{?b}}, \"b\": {\"c\": 2}{{/b}}}", "b.n",
         "{\"a\": 0{{?b}}, \"b\": {\"c\": 2, \"n\": 1}{{/b}}}"},
        {"{\"n\": \"{{n}}\"}", "n", "{\"n\": 1}"},
        {"{}", "n", "{\"n\": 1}"},
        {"{}", "n", NULL, "n"},
        {"{ {{?b}}\"b\": 2{{/b}} }", "n", NULL},
        {"{{body}}", "n", NULL},
        {"[1]", "n", NULL},
        {"{\"a\": ", "n", NULL},
        {"", "n", NULL},
    };
    for (const Row *row = rows; row < rows + COUNT_OF(rows); row++) {
        String text = string_of(row->text);
        StringList steps = steps_of(arena, row->name);
        bool is_done =
            json_text_set(arena, &text, &steps, (Item){.condition = row->condition, .text = "1"});
        assert_edit(arena, row, is_done, text);
    }
}

TEST(a_member_goes_with_its_comma_and_its_own_block) {
    static const Row rows[] = {
        {"{\"a\": 1, \"b\": {\"c\": [2]}}", "b", "{\"a\": 1}"},
        {"{\"a\": 1, \"b\": 2}", "a", "{\"b\": 2}"},
        {"{\"a\": 1}", "a", "{}"},
        {"{\"a\": 1{{?b}}, \"b\": {{b}}{{/b}}{{?c}}, \"c\": 3{{/c}}}", "b",
         "{\"a\": 1{{?c}}, \"c\": 3{{/c}}}"},
        {"{\"a\": 1{{?b}}, \"b\": 2{{/b}}}", "a", NULL},
        {"{\"a\": 1{{?b}}, \"b\": 2, \"c\": 3{{/b}}}", "b", NULL},
        {"{\"a\": 1{{?b}}, \"b\": 2, \"c\": 3{{/b}}}", "c", NULL},
        {"{\"a\": 1}", "b", NULL},
    };
    for (const Row *row = rows; row < rows + COUNT_OF(rows); row++) {
        String text = string_of(row->text);
        StringList steps = steps_of(arena, row->name);
        bool is_done = json_text_remove(arena, &text, &steps);
        assert_edit(arena, row, is_done, text);
    }
}

TEST(a_pair_goes_with_its_separator) {
    static const Row rows[] = {
        {"/p?a={{a}}&b=2", "a", "/p?b=2"},
        {"/p?a=1{{?b}}&b={{b}}{{/b}}", "b", "/p?a=1"},
        {"/p/{{id}}{{?a}}?a={{a}}{{/a}}", "a", "/p/{{id}}"},
        {"/p?a=1{{?b}}&b={{b}}{{/b}}", "a", NULL},
        {"/p", "a", NULL},
    };
    for (const Row *row = rows; row < rows + COUNT_OF(rows); row++) {
        String text = string_of(row->text);
        bool is_done = query_text_remove(arena, &text, string_of(row->name));
        assert_edit(arena, row, is_done, text);
    }
}

TEST(any_text_is_edited_or_refused) {
    static const char *const pieces[] = {"{",  "}",  "[",     "]",      "\"a\"",  "\"",
                                         "\\", ":",  ",",     "1",      " ",      "?",
                                         "&",  "a=", "{{a}}", "{{?a}}", "{{/a}}", "{\"a\": "};
    StringList steps = steps_of(arena, "a");
    for (uint64_t seed = 0; seed < 5000; seed++) {
        Random random = random_create(seed);
        Buffer out = {.arena = arena};
        for (size_t count = random_below(&random, 12); count > 0; count--)
            buffer_add_text(&out, pieces[random_below(&random, COUNT_OF(pieces))]);
        String whole = buffer_string(&out), text = whole;
        assert_true(json_text_remove(arena, &text, &steps) == (text.length < whole.length));
        text = whole;
        assert_true(query_text_remove(arena, &text, STRING("a")) == (text.length < whole.length));
        text = whole;
        assert_true(json_text_set(arena, &text, &steps, (Item){.text = "7"}) ==
                    string_contains(text, STRING("7")));
    }
}

RUN_TESTS(CASE(a_member_is_added_beside_one_that_is_always_sent),
          CASE(a_member_goes_with_its_comma_and_its_own_block),
          CASE(a_pair_goes_with_its_separator), CASE(any_text_is_edited_or_refused))
