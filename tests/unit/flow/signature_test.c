#include "flow/signature.h"

#include "unit.h"

TEST(an_error_text_loses_its_ids_numbers_and_values) {
    static const char *const rows[][2] = {
        {"order ord_0017 not found at 12:03:44", "order not found at"},
        {"can't parse \"x y\" as int: 'z'", "can parse as int"},
        {"no such colour: deep purple!", "no such colour"},
        {"too long: aaaaaaaaaaaa", "too long"},
        {"trace 7b68a91d-b930-4683-840d-ff820ef8dcc7 KeyError", "trace KeyError"},
        {"bad name Zoë", "bad name"},
    };
    StringList values = {0};
    LIST_PUSH(arena, &values, STRING("deep purple"));
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(signature_mask(arena, string_of(rows[i][0]), &values), rows[i][1]);
}

static Signature answer(Arena *arena, int status, const char *body) {
    Response response = {.status = status, .body = string_of(body)};
    Attempt attempt = {
        .response = &response, .status = status, .body = json_parse(arena, response.body, NULL)};
    return signature_of(arena, &attempt, unit_value(arena, "{name: marmalade, state: open}"),
                        &(Case){.value = value_text(arena, "odd")});
}

TEST(a_signature_has_the_words_and_the_shape) {
    static const struct {
        int status;
        const char *body, *text, *shape;
    } rows[] = {
        {404, "{\"error\": \"no marmalade at 12\", \"id\": \"abc\"}", "404 no at",
         "{error:string,id:string}"},
        {409, "odd is not open", "409 is not open", ""},
        {500, "<html><h1>Server Error</h1></html>", "500 Server Error", ""},
        {200, "{\"z\": [{\"on\": 1}, 2], \"an\": []}", "200", "{*:[{on:number}],an:[]}"},
        {200, "{\"ord_1\": true, \"ord_2\": true, \"odd\": true}", "200", "{*:boolean}"},
        {200, "[[[[[1]]]]]", "200", "[[[array]]]"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Signature signature = answer(arena, rows[i].status, rows[i].body);
        assert_string_equal(signature.text, rows[i].text);
        assert_string_equal(signature.shape, rows[i].shape);
    }
}

TEST(answers_are_alike_if_they_tell_the_same_thing) {
    static const struct {
        int status;
        const char *a, *b;
        bool alike;
    } rows[] = {
        {200, "{\"id\": 1, \"name\": \"ann\"}", "{\"name\": \"bob\", \"id\": 2}", true},
        {200, "[1]", "[1, 2]", true},
        {200, "[1]", "[]", false},
        {200, "{\"id\": 1}", "{\"id\": null}", false},
        {500, "{\"errors\": [{\"message\": \"no row\"}], \"data\": [\"ann\"]}",
         "{\"errors\": [{\"message\": \"no row\"}, {\"message\": \"no row\"}], \"data\": "
         "[\"bob\"]}",
         true},
        {400, "\"size 3 is too small\"", "\"size 4 is too small\"", true},
        {400, "\"size is too small\"", "\"name is too short\"", false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if ((answer(arena, rows[i].status, rows[i].a).hash ==
             answer(arena, rows[i].status, rows[i].b).hash) != rows[i].alike)
            fail_msg("%s and %s", rows[i].a, rows[i].b);
    assert_true(answer(arena, 200, "{}").hash != answer(arena, 201, "{}").hash);
}

TEST(no_answer_says_why) {
    assert_string_equal(signature_of(arena, &(Attempt){.failure = WIRE_TIMEOUT}, NULL, NULL).text,
                        "timeout");
    assert_string_equal(signature_of(arena, &(Attempt){.failure = WIRE_DROPPED}, NULL, NULL).text,
                        "no response");
}

RUN_TESTS(CASE(an_error_text_loses_its_ids_numbers_and_values),
          CASE(a_signature_has_the_words_and_the_shape),
          CASE(answers_are_alike_if_they_tell_the_same_thing), CASE(no_answer_says_why))
