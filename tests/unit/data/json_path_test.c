#include "lang/rows.h"

#include "data/json_path.h"

static const char library[] =
    "{\"a.b\":1,\"7\":\"seven\",\"key\":{\"x\":1},\"keg\":{\"y\":2},\"@type\":\"t\",\"none\":null,"
    "\"price\":19.90,\"grid\":[[1,2],[3]],\"tags\":[\"red\",\"green\"],\"loans\":["
    "{\"id\":1,\"who\":\"ann\",\"late\":true,\"fee\":\"10\",\"books\":[{\"n\":\"A\"},{\"n\":\"B\"}]"
    "},"
    "{\"id\":2,\"who\":\"bob\",\"late\":false,\"fee\":\"9\",\"note\":null,\"books\":[]},"
    "{\"id\":9007199254740993,\"who\":\"ann\",\"note\":\"a)[0]\",\"at\":{\"desk\":4}}]}";

static const char *get(Arena *arena, const Row *row, Error *error) {
    const JsonPath *path =
        json_path_compile(arena, string_of(row->text), JSON_PATH_REWRITTEN, NO_LOCATION, error);
    if (!path)
        return NULL;
    const Value *root = json_parse(arena, string_of(row->data ? row->data : library), NULL);
    const Value *found = json_path_get(arena, path, root);
    return found ? json_encode(arena, found).bytes : "missing";
}

#define GIVES(path, result)                                                                        \
    { path, NULL, result }

TEST(dollars_and_bracketed_indexes_are_rewritten) {
    CHECK_ROWS(get, {"$", "[1]", "[1]"}, {"$[0]", "[1]", "1"}, {"[0].a", "[{\"a\":2}]", "2"},
               GIVES("$.loans[1].who", "\"bob\""), GIVES("grid[0][1]", "2"),
               GIVES("loans.#(note==\"a)[0]\").at.desk", "4"), {"$ref", "{\"$ref\":1}", "1"});
}

TEST(keys_and_indexes_step_down) {
    CHECK_ROWS(get, GIVES("key.x", "1"), GIVES("loans.0.id", "1"), GIVES("7", "\"seven\""),
               GIVES("a\\.b", "1"), GIVES("a.b", "missing"), GIVES("loans.3", "missing"),
               GIVES("loans.who", "missing"), GIVES("price.x", "missing"), GIVES("none", "null"),
               GIVES("price", "19.90"), GIVES("@type", "\"t\""));
}

TEST(a_wildcard_takes_the_first_key_for_which_the_rest_exists) {
    CHECK_ROWS(get, GIVES("ke?", "{\"x\":1}"), GIVES("ke?.y", "2"), GIVES("*.y", "2"),
               GIVES("k*.z", "missing"), {"a\\*", "{\"ab\":1,\"a*\":2}", "2"});
}

TEST(a_hash_counts_or_maps) {
    CHECK_ROWS(get, GIVES("loans.#", "3"), GIVES("absent.#", "missing"), {"#", "[]", "0"},
               GIVES("loans.#.late", "[true,false]"),
               GIVES("loans.#.books.#.n", "[[\"A\",\"B\"],[]]"), GIVES("grid.#.#", "[2,1]"),
               GIVES("loans.#.absent", "[]"));
}

TEST(a_query_takes_the_first_match_or_all) {
    CHECK_ROWS(get, GIVES("loans.#(who==\"ann\").id", "1"),
               GIVES("loans.#(who==\"cy\")", "missing"),
               GIVES("loans.#(who==\"ann\")#.id", "[1,9007199254740993]"),
               GIVES("loans.#(who==\"cy\")#", "[]"), GIVES("loans.#(at.desk=4).who", "\"ann\""),
               GIVES("tags.#(==\"green\")", "\"green\""), GIVES("loans.#(late)#.id", "[1,2]"),
               GIVES("loans.#(books.#(n==\"B\")).id", "1"));
}

TEST(a_pipe_applies_to_the_whole_result) {
    CHECK_ROWS(get, GIVES("loans.#(who==\"ann\")#|#", "2"), GIVES("loans.#(who==\"cy\")#|#", "0"),
               GIVES("loans.#.who|1", "\"bob\""), GIVES("loans.#.who.1", "[]"),
               GIVES("loans.#(who==\"ann\")#|0.id", "1"));
}

TEST(the_element_decides_how_a_query_compares) {
    CHECK_ROWS(get, GIVES("loans.#(id>1)#|#", "2"), GIVES("loans.#(id<=\"2\")#|#", "2"),
               GIVES("loans.#(id>=2).id", "2"), GIVES("loans.#(id!=1).id", "2"),
               GIVES("loans.#(id==9007199254740992)", "missing"),
               GIVES("loans.#(fee<9)#.fee", "[\"10\"]"), GIVES("loans.#(late==false).id", "2"),
               GIVES("loans.#(who%\"b?*\").id", "2"), GIVES("loans.#(who!%\"a*\")#|#", "1"));
}

TEST(only_a_tilde_matches_null) {
    CHECK_ROWS(get, GIVES("loans.#(note==~null)#.id", "[1,2]"),
               GIVES("loans.#(note!=~null)#|#", "1"), GIVES("loans.#(note==null)#", "[]"),
               GIVES("loans.#(late==~true)#.id", "[1]"), GIVES("loans.#(late==~false)#|#", "2"));
}

TEST(modifiers_and_multipaths_reshape) {
    CHECK_ROWS(get, GIVES("loans.@reverse.0.at", "{\"desk\":4}"), {"@this", "5", "5"},
               GIVES("key.@keys", "[\"x\"]"), GIVES("key.@values", "[1]"),
               GIVES("grid.@flatten", "[1,2,3]"), GIVES("[key,keg].@join", "{\"x\":1,\"y\":2}"),
               GIVES("{n:loans.#,key.x,absent}", "{\"n\":3,\"x\":1}"), GIVES("@dig:desk", "[4]"),
               GIVES("key.@tostr.@fromstr.x", "1"), GIVES("[price,!true]", "[19.90,true]"));
}

TEST(a_malformed_path_is_an_error_and_never_just_missing) {
    CHECK_ROWS(get, GIVES("", "error: it is empty"), GIVES("a..b", "error: empty part"),
               GIVES("a.#(b==1", "error: not closed"), GIVES("a\\", "error: backslash"),
               GIVES("a.#(b==~nil)", "error: may follow ~"), GIVES("a.#(b!1)", "error: operator"),
               GIVES(string_repeat(arena, STRING("a."), 600).bytes, "error: limit of 512"),
               GIVES("@dig:@dig:@dig:a", "error: multiply"));
}

TEST(an_escaped_key_names_exactly_that_member) {
    Random random = random_create(1);
    for (int i = 0; i < 2000; i++) {
        String key = random_pieces(arena, &random, "a|.|!!|*|?|#|@this|[0]|\\|\"|{|!1|$|(|0", 4);
        Value *object = value_object(arena);
        value_add(arena, object, "other", value_null());
        value_add_member(arena, object, key, value_boolean(true));
        Error error = {.arena = arena};
        const JsonPath *path = json_path_compile(arena, json_path_escape(arena, key),
                                                 JSON_PATH_REWRITTEN, NO_LOCATION, &error);
        assert_string_equal(error_message(arena, &error), "");
        assert_true(value_is_true(json_path_get(arena, path, object)));
    }
}

TEST(any_text_compiles_or_says_why_and_gives_json) {
    Random random = random_create(2);
    const Value *root = json_parse(arena, string_of(library), NULL);
    size_t found = 0;
    for (int i = 0; i < 20000; i++) {
        Arena *scratch = arena_create();
        Error error = {.arena = scratch};
        String text =
            random_pieces(scratch, &random,
                          "loans|grid|id|.|.|.|!!|#|#(|)|)#|==|<|%|~null|\"|1|*|\\|[|]|{|}|"
                          ",|:|@reverse|@dig:|@keys|@group|@flatten|!|$",
                          8);
        const JsonPath *path =
            json_path_compile(scratch, text, JSON_PATH_REWRITTEN, NO_LOCATION, &error);
        assert_true(!path == error_failed(&error));
        const Value *value = path ? json_path_get(scratch, path, root) : NULL;
        if (value)
            assert_non_null(json_parse(scratch, json_encode(scratch, value), NULL));
        found += value != NULL;
        arena_destroy(scratch);
    }
    assert_in_range(found, 200, 20000);
}

TEST(a_pointers_token_is_unescaped_once) {
    static const char *const rows[][2] = {{"", ""},    {"a", "a"},    {"~1a~1{b}", "/a/{b}"},
                                          {"~0", "~"}, {"~01", "~1"}, {"~2~", "~2~"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_is(json_pointer_unescape(arena, string_of(rows[i][0])), rows[i][1]);
}

RUN_TESTS(CASE(a_pointers_token_is_unescaped_once),
          CASE(dollars_and_bracketed_indexes_are_rewritten), CASE(keys_and_indexes_step_down),
          CASE(a_wildcard_takes_the_first_key_for_which_the_rest_exists),
          CASE(a_hash_counts_or_maps), CASE(a_query_takes_the_first_match_or_all),
          CASE(a_pipe_applies_to_the_whole_result), CASE(the_element_decides_how_a_query_compares),
          CASE(only_a_tilde_matches_null), CASE(modifiers_and_multipaths_reshape),
          CASE(a_malformed_path_is_an_error_and_never_just_missing),
          CASE(an_escaped_key_names_exactly_that_member),
          CASE(any_text_compiles_or_says_why_and_gives_json))
