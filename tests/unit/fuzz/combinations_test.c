/* The syntax, pairs and random families. */
#include "fuzz/family_example.h"

TEST(a_json_body_is_broken_in_each_way) {
    Example example = {"POST /a", .body = "{\"n\":1,\"name\":\"ann\"}",
                       .operation = "{requestBody: {required: true, content: {application/json: "
                                    "{schema: {type: object}}}}}"};
    CHECK_CASES(family_syntax, example_basis(arena, example), {"syntax.empty-body", "negative /a"},
                {"syntax.cut-off", "negative /a {\"n\":1,\"na"},
                {"syntax.null-body", "negative /a null"}, {"syntax.object-body", "edge /a {}"},
                {"syntax.list-body", "negative /a [\"text\"]"},
                {"syntax.repeated-key", "edge /a {\"n\":1,\"name\":\"ann\",\"name\":\"ann\"}"},
                {"syntax.invalid-utf8", "edge /a {\"n\":1,\"name\":\"a\\xff\\xc3z\"}"},
                {"syntax.deep-nesting", "edge /a [[[[[[[[*]]]]]]]]"},
                {"syntax.no-content-type", "edge /a {\"n\":1,\"name\":\"ann\"}"},
                {"syntax.text-content-type", "negative /a Content-Type:text/plain {*}"});
}

TEST(a_query_gets_repeats_brackets_and_bad_escapes) {
    CHECK_CASES(family_syntax, example_basis(arena, (Example){"GET /a?n=1&q=x"}),
                {"syntax.query.n.repeated", "edge /a?n=1&q=x&n=1"},
                {"syntax.query.q.brackets", "edge /a?n=1&q[key]=text"},
                {"syntax.query.q.invalid-utf8", "edge /a?n=1&q=no-such%FF%C3z"},
                {"syntax.empty-body", NULL}, {"syntax.text-content-type", NULL});
}

TEST(the_ends_of_a_range_are_swapped_and_made_equal) {
    Example example = {"GET /a?checkIn=2030-03-01&checkOut=2030-03-05",
                       .operation =
                           "{parameters: [{name: min_price, in: query, schema: {type: integer}},"
                           "{name: max_price, in: query, schema: {type: integer}}]}"};
    CHECK_CASES(
        family_pairs, example_basis(arena, example),
        {"pairs.query.checkIn.checkOut.equal", "edge /a?checkIn=2030-03-01&checkOut=2030-03-01"},
        {"pairs.query.checkIn.checkOut.swapped", "edge /a?checkIn=2030-03-05&checkOut=2030-03-01"},
        {"pairs.query.checkIn.checkOut.far-apart",
         "edge /a?checkIn=0001-01-01&checkOut=9999-12-31"},
        {"pairs.query.min_price.max_price.swapped", "edge *&min_price=11&max_price=10"});
}

TEST(an_id_is_given_as_its_own_parent_or_counterpart) {
    Example example = {
        "POST /folders/{{id}}/move",
        .body = "{\"fromId\":\"{{from}}\",\"toId\":\"{{to}}\"}",
        .inputs =
            "[{name: id, type: integer}, {name: from, type: string}, {name: to, type: string}]",
        .values = "{id: 41, from: a, to: b}",
        .wired = "id,from,to",
        .path = "/folders/{id}/move",
        .operation = "{parameters: [{name: id, in: path, schema: {type: integer}}], requestBody: {"
                     "content: {application/json: {schema: {properties: {parentId: {type: integer},"
                     "targetUserId: {type: integer}}}}}}}"};
    CHECK_CASES(family_pairs, example_basis(arena, example),
                {"pairs.body.parentId.same-as-id", "edge * {*,\"parentId\":41}"},
                {"pairs.body.toId.same-as-fromId", "edge * {\"fromId\":\"a\",\"toId\":\"a\"}"},
                {"pairs.body.targetUserId.same-as-id", NULL});
}

static Basis *with_parameters(Arena *arena, int count, const char *schema) {
    Buffer list = {.arena = arena};
    for (int i = 0; i < count; i++)
        buffer_format(&list, "{name: p%d, in: query, schema: %s},", i, schema);
    return example_basis(arena,
                         (Example){"GET /a", .operation = text_format(arena, "{parameters: [%s]}",
                                                                      buffer_text(&list))});
}

static void assert_all_pairs_meet(Arena *arena, int count, const char *schema, const char *values,
                                  size_t most_cases) {
    Basis *basis = with_parameters(arena, count, schema);
    Yield yield = family_yield(arena, family_pairs, basis);
    NameList levels = names_split(arena, values, ',');
    Map met = {0};
    LIST_EACH (const Case, made, &yield.cases) {
        assert_int_equal(made->mode, MODE_EDGE);
        NameList sent = names_split(arena, case_sends(arena, basis->request, made) + 3, '&');
        for (size_t i = 0; i < sent.count; i++)
            for (size_t j = i + 1; j < sent.count; j++)
                if (names_contain(&levels, strchr(sent.items[i], '=') + 1) &&
                    names_contain(&levels, strchr(sent.items[j], '=') + 1))
                    map_put_text(arena, &met,
                                 text_format(arena, "%s&%s", sent.items[i], sent.items[j]), made);
    }
    assert_int_equal(met.count, count * (count - 1) / 2 * levels.count * levels.count);
    assert_in_range(yield.cases.count, 1, most_cases);
}

TEST(every_two_values_meet_in_few_requests) {
    assert_all_pairs_meet(arena, 10, "{enum: [a, b, c]}", "a,b,c", 22);
    assert_all_pairs_meet(arena, 60, "{type: boolean}", "true,false", 20);
    assert_all_pairs_meet(arena, 4, "{type: integer}", "0,-1,9223372036854775807", 100);
}

TEST(values_that_are_forbidden_together_do_not_spoil_a_request) {
    Example example = {"POST /a", .body = "{}",
                       .schema = "{not: {required: [a, b]}, properties: {a: {type: boolean},"
                                 "b: {type: boolean}, c: {type: boolean}}}"};
    Yield yield = family_yield(arena, family_pairs, example_basis(arena, example));
    size_t allowed = 0;
    LIST_EACH (const Case, made, &yield.cases)
        allowed += made->mode == MODE_EDGE && made->patches.count == 2;
    assert_in_range(allowed, 4, 12);
}

TEST(too_many_fields_to_pair_are_named_in_a_note) {
    Yield yield = family_yield(arena, family_pairs, with_parameters(arena, 70, "{type: boolean}"));
    assert_text_contains(names_join(arena, &yield.notes, "\n"), "6 more were left out");
}

TEST(a_random_case_depends_only_on_the_seed_and_its_index) {
    Example example = {"GET /a?keep={{id}}",
                       .inputs = "[{name: id, type: string}]",
                       .values = "{id: mine}",
                       .wired = "id",
                       .responses = "[{items: [{city_name: Oslo}, {city_name: Lima}]}]",
                       .operation =
                           "{parameters: [{name: cityName, in: query, schema: {type: string}},"
                           "{name: n, in: query, schema: {type: integer, maximum: 50}}]}"};
    Basis *basis = example_basis(arena, example), other = *basis;
    other.seed++;
    const RandomSpace *space = family_random_prepare(arena, basis);
    const RandomSpace *again = family_random_prepare(arena, basis);
    const RandomSpace *reseeded = family_random_prepare(arena, &other);
    size_t same = 0, reused = 0, negative = 0, several = 0;
    for (uint64_t index = 200; index > 0; index--) {
        Case made = family_random_case(arena, space, index);
        Case repeat = family_random_case(arena, again, index);
        Case different = family_random_case(arena, reseeded, index);
        const char *sent = case_sends(arena, basis->request, &made);
        assert_string_equal(made.id, text_format(arena, "random.%d", (int)index));
        assert_string_equal(sent, case_sends(arena, basis->request, &repeat));
        assert_text_contains(sent, "?keep=mine&");
        same += text_equal(sent, case_sends(arena, basis->request, &different));
        reused += strstr(sent, "cityName=Lima") != NULL;
        negative += made.mode == MODE_NEGATIVE;
        several += made.patches.count > 1;
    }
    assert_in_range(same, 0, 10);
    assert_in_range(reused, 5, 60);
    assert_in_range(negative, 1, 50);
    assert_in_range(several, 150, 200);
}

TEST(a_request_with_nothing_to_vary_has_no_random_cases) {
    assert_null(family_random_prepare(arena, example_basis(arena, (Example){"GET /a"})));
}

RUN_TESTS(CASE(a_json_body_is_broken_in_each_way),
          CASE(a_query_gets_repeats_brackets_and_bad_escapes),
          CASE(the_ends_of_a_range_are_swapped_and_made_equal),
          CASE(an_id_is_given_as_its_own_parent_or_counterpart),
          CASE(every_two_values_meet_in_few_requests),
          CASE(values_that_are_forbidden_together_do_not_spoil_a_request),
          CASE(too_many_fields_to_pair_are_named_in_a_note),
          CASE(a_random_case_depends_only_on_the_seed_and_its_index),
          CASE(a_request_with_nothing_to_vary_has_no_random_cases))
