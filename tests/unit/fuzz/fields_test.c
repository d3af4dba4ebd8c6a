#include "fuzz/family_example.h"

#include "data/number.h"
#include "openapi/sample.h"

#define CHECK(basis, ...) CHECK_CASES(family_fields, basis, __VA_ARGS__)

static Basis *one_property(Arena *arena, const char *schema, const char *sent) {
    return example_basis(arena,
                         (Example){"POST /a", .body = text_format(arena, "{\"v\":%s}", sent),
                                   .schema = text_format(arena, "{properties: {v: %s}}", schema)});
}

TEST(both_sides_of_a_bound_are_exact) {
    CHECK(one_property(arena, "{type: integer, minimum: 1, maximum: 9007199254740993}", "5"),
          {"fields.body.v.at-min", "positive /a {\"v\":1}"},
          {"fields.body.v.below-min", "negative /a {\"v\":0}"},
          {"fields.body.v.at-max", "positive /a {\"v\":9007199254740993}"},
          {"fields.body.v.above-max", "negative /a {\"v\":9007199254740994}"},
          {"fields.body.v.zero", NULL}, {"fields.body.v.large", "edge /a {\"v\":2147483648}"},
          {"fields.body.v.int64-max", "negative /a {\"v\":9223372036854775807}"});
    CHECK(one_property(arena, "{type: integer, exclusiveMinimum: -2.5, exclusiveMaximum: 7}", "5"),
          {"fields.body.v.at-min", "positive /a {\"v\":-2}"},
          {"fields.body.v.at-max", "positive /a {\"v\":6}"},
          {"fields.body.v.above-max", "negative /a {\"v\":7}"});
    CHECK(one_property(arena, "{type: number, minimum: 1, maximum: 9.9, multipleOf: 0.25}", "2"),
          {"fields.body.v.at-max", "positive /a {\"v\":9.75}"},
          {"fields.body.v.above-max", "negative /a {\"v\":10}"},
          {"fields.body.v.next-multiple", "positive /a {\"v\":2.25}"},
          {"fields.body.v.not-a-multiple", "negative /a {\"v\":2.125}"});
}

TEST(an_exclusive_bound_of_a_float_holds_in_32_bits) {
    CHECK(one_property(arena, "{type: number, format: float, exclusiveMinimum: 0}", "5"),
          {"fields.body.v.at-min", "positive /a {\"v\":0.01}"},
          {"fields.body.v.below-min", "negative /a {\"v\":0}"});
    CHECK(one_property(arena, "{type: number, format: float, exclusiveMaximum: 100000000}", "5"),
          {"fields.body.v.at-max", "positive /a {\"v\":99999990}"});
    CHECK(one_property(arena, "{type: number, exclusiveMinimum: 0, maximum: 0.001}", "0.0005"),
          {"fields.body.v.at-min", "positive /a {\"v\":0.0001}"});
}

TEST(a_format_gets_awkward_values_and_near_misses) {
    CHECK(one_property(arena, "{type: string, format: date}", "\"2030-02-01\""),
          {"fields.body.v.leap-day", "edge /a {\"v\":\"2032-02-29\"}"},
          {"fields.body.v.february-30", "negative /a {\"v\":\"2031-02-30\"}"});
    CHECK(one_property(arena, "{type: string, format: date-time}", "\"2030-02-01T00:00:00Z\""),
          {"fields.body.v.no-zone", "negative /a {\"v\":\"2030-01-22T09:30:00\"}"},
          {"fields.body.v.offset", "edge /a {\"v\":\"2030-01-22T23:30:00+05:45\"}"});
    CHECK(one_property(arena, "{type: string, format: int64}", "\"5\""),
          {"fields.body.v.int64-max", "edge /a {\"v\":\"9223372036854775807\"}"},
          {"fields.body.v.above-int64", "negative /a {\"v\":\"9223372036854775808\"}"});
    CHECK(one_property(arena, "{type: string}", "\"ann@aat.example\""),
          {"fields.body.v.no-at", "edge /a {\"v\":\"aat.example\"}"});
}

TEST(a_string_gets_its_lengths_its_pattern_and_its_members) {
    CHECK(one_property(arena, "{type: string, minLength: 2, maxLength: 3}", "\"bb\""),
          {"fields.body.v.at-max-length", "positive /a {\"v\":\"aaa\"}"},
          {"fields.body.v.above-max-length", "negative /a {\"v\":\"aaaa\"}"},
          {"fields.body.v.below-min-length", "negative /a {\"v\":\"a\"}"},
          {"fields.body.v.at-max-length-wide", "edge /a {\"v\":\"東東東\"}"});
    CHECK(one_property(arena, "{type: string, pattern: '^[0-9]{2}:[0-9]{2}$'}", "\"09:30\""),
          {"fields.body.v.pattern", "edge /a {\"v\":\"??:??\"}"},
          {"fields.body.v.all-nines", "edge /a {\"v\":\"99:99\"}"},
          {"fields.body.v.final-newline", "negative /a {\"v\":\"09:30\\n\"}"},
          {"fields.body.v.pattern-mismatch", "negative *"});
    CHECK(one_property(arena, "{enum: [red, 'a,b c']}", "\"red\""),
          {"fields.body.v.enum-red", NULL},
          {"fields.body.v.enum-a_b_c", "positive /a {\"v\":\"a,b c\"}"},
          {"fields.body.v.enum-wrong-case", "negative /a {\"v\":\"RED\"}"},
          {"fields.body.v.as-list", "negative /a {\"v\":[\"text\"]}"});
    CHECK(one_property(arena, "{type: string, description: 'Either `asc` or `desc`.'}", "\"asc\""),
          {"fields.body.v.mentioned-2", "edge /a {\"v\":\"desc\"}"},
          {"fields.body.v.lone-surrogate", "edge /a {\"v\":\"a\\ud800z\"}"});
}

TEST(null_is_negative_only_where_the_schema_forbids_it) {
    CHECK(one_property(arena, "{type: string}", "\"x\""), {"fields.body.v.null", "negative *"});
    CHECK(one_property(arena, "{anyOf: [{type: string}, {type: 'null'}]}", "\"x\""),
          {"fields.body.v.null", "edge /a {\"v\":null}"});
}

TEST(an_array_gets_empty_repeated_null_and_too_many_elements) {
    CHECK(one_property(arena, "{type: array, maxItems: 2, items: {type: integer}}", "[7]"),
          {"fields.body.v.empty", "edge /a {\"v\":[]}"},
          {"fields.body.v.repeated", "edge /a {\"v\":[7,7]}"},
          {"fields.body.v.0.null", "negative /a {\"v\":[null]}"},
          {"fields.body.v.null-after", "negative /a {\"v\":[7,null]}"},
          {"fields.body.v.too-many", "negative /a {\"v\":[7,*,*]}"});
    CHECK(one_property(arena, "{type: array, items: {properties: {n: {type: integer}}}}", "[]"),
          {"fields.body.v.0.n.negative", "edge /a {\"v\":[{\"n\":-1}]}"});
    CHECK(one_property(arena, "{type: array, items: {oneOf: [{type: string}, {const: 4}]}}", "[]"),
          {"fields.body.v.0.as-integer.enum-4", "edge /a {\"v\":[4]}"});
    CHECK(example_basis(arena, (Example){"POST /a", .body = "[{\"n\":1}]"}),
          {"fields.body.0.null", "edge /a [null]"}, {"fields.body.empty", "edge /a []"},
          {"fields.body.0.n.zero", "edge /a [{\"n\":0}]"});
}

TEST(a_map_gets_odd_keys_and_values) {
    CHECK(one_property(arena, "{additionalProperties: {type: integer}}", "{\"a.b\":1}"),
          {"fields.body.v.empty-key", "edge /a {\"v\":{\"a.b\":1,\"\":1}}"},
          {"fields.body.v.a.b.null", "negative /a {\"v\":{\"a.b\":null}}"});
}

TEST(an_absent_field_comes_with_valid_parents_and_siblings) {
    Example example = {"POST /a", .body = "{ \"price\": 19.90 }",
                       .schema = "{dependentRequired: {floor: [wing]}, properties: {"
                                 "floor: {type: integer}, wing: {const: east},"
                                 "gift: {required: [wrap], properties: {wrap: {const: red},"
                                 "  note: {properties: {size: {type: integer, maximum: 3}}}}}}}"};
    CHECK(example_basis(arena, example),
          {"fields.body.gift.note.size.at-max",
           "edge /a { \"price\": 19.90,\"gift\":{\"wrap\":\"red\",\"note\":{\"size\":3}} }"},
          {"fields.body.gift.wrap.missing", "negative /a { \"price\": 19.90,\"gift\":{} }"},
          {"fields.body.floor.zero", "edge /a { \"price\": 19.90,\"wing\":\"east\",\"floor\":0 }"});
    CHECK(example_basis(arena, (Example){"POST /a", .schema = example.schema}),
          {"fields.body.wing.enum-east", "edge /a {\"wing\":\"east\"}"});
}

TEST(each_branch_is_sent_and_its_fields_varied) {
    Example example = {
        "POST /a",
        .body = "{\"kind\":\"Card\",\"order\":\"{{order}}\",\"digits\":4}",
        .inputs = "[{name: order, type: string}]",
        .values = "{order: o1}",
        .wired = "order",
        .schema =
            "{required: [kind, order], properties: {kind: {type: string}, order: {}},"
            " discriminator: {propertyName: kind},"
            " oneOf: [{$ref: '#/components/schemas/Card'}, {$ref: '#/components/schemas/Cash'}]}",
        .schemas = "{Card: {required: [digits], properties: {digits: {type: integer}}},"
                   " Cash: {required: [coins], properties: {coins: {type: integer, minimum: 2}}}}"};
    CHECK(
        example_basis(arena, example),
        {"fields.body.digits.zero", "edge /a {\"kind\":\"Card\",\"order\":\"o1\",\"digits\":0}"},
        {"fields.body.as-Cash.present", "edge /a {\"kind\":\"Cash\",\"order\":\"o1\",\"coins\":2}"},
        {"fields.body.as-Cash.coins.below-min",
         "negative /a {\"kind\":\"Cash\",\"order\":\"o1\",\"coins\":1}"},
        {"fields.body.as-Cash.order.null", NULL});
    CHECK(one_property(arena, "{oneOf: [{type: string}, {type: integer, maximum: 9}]}", "\"x\""),
          {"fields.body.v.as-integer.above-max", "negative /a {\"v\":10}"},
          {"fields.body.v.as-integer.zero", "edge /a {\"v\":0}"});
}

TEST(a_read_only_field_is_not_required_and_a_write_only_one_is) {
    Example example = {"POST /a", .body = "{\"pin\":\"x\"}",
                       .schema = "{required: [serial, pin], properties: {"
                                 "serial: {type: integer, readOnly: true},"
                                 "pin: {type: string, writeOnly: true, maxLength: 2}}}"};
    CHECK(example_basis(arena, example), {"fields.body.pin.missing", "negative /a {}"},
          {"fields.body.pin.at-max-length", "positive /a {\"pin\":\"aa\"}"},
          {"fields.body.serial.missing", NULL}, {"fields.body.serial.zero", NULL});
}

TEST(parameters_are_written_in_their_style) {
    Example example = {
        "GET /bins/{{name}}.json/.7?keep=a%20b&tags[]=x", .path = "/bins/{name}.json/{size}",
        .inputs = "[{name: name, type: string}]", .values = "{name: b1}",
        .operation =
            "{parameters: [{name: name, in: path, schema: {type: string}},"
            "{name: size, in: path, style: label, schema: {type: integer}},"
            "{name: tags, in: query, schema: {type: array, items: {type: string}}},"
            "{name: n, in: query, style: pipeDelimited, explode: false,"
            "  schema: {type: array, items: {const: 1}}},"
            "{name: f, in: query, style: deepObject, schema: {properties: {age: {type: integer}}}},"
            "{name: X-Depth, in: header, schema: {type: integer, minimum: 1}},"
            "{name: theme, in: cookie, schema: {enum: [dark]}}]}"};
    CHECK(example_basis(arena, example),
          {"fields.path.name.slash", "edge /bins/a%2Fb.json/.7?keep=a%20b&tags[]=x"},
          {"fields.path.size.negative", "edge /bins/b1.json/.-1?keep=a%20b&tags[]=x"},
          {"fields.query.tags[].repeated", "edge *?keep=a%20b&tags[]=x&tags[]=x"},
          {"fields.query.n.repeated", "edge *&tags[]=x&n=1%7C1"},
          {"fields.query.f.age.zero", "edge *&tags[]=x&f[age]=0"},
          {"fields.header.X-Depth.below-min", "negative *&tags[]=x X-Depth:0"},
          {"fields.cookie.theme.enum-dark", "positive *&tags[]=x Cookie:theme=dark"},
          {"fields.query.keep.empty", "edge *?keep=&tags[]=x"});
}

TEST(as_text_a_number_is_a_valid_string) {
    Example example = {"GET /a", .operation = "{parameters: [{name: label, in: query,"
                                              " schema: {type: string}}]}"};
    Basis *basis = example_basis(arena, example);
    CHECK(basis, {"fields.query.label.digits", "edge /a?label=12345"});
    Yield yield = family_yield(arena, family_fields, basis);
    LIST_EACH (const Case, made, &yield.cases)
        assert_int_equal(made->mode, MODE_EDGE);
}

TEST(a_value_that_changes_the_route_is_encoded_and_never_positive_or_negative) {
    Example example = {"GET /bins/b1/size", .path = "/bins/{name}/size",
                       .operation =
                           "{parameters: [{name: name, in: path, schema: {type: string}}]}"};
    CHECK(example_basis(arena, example), {"fields.path.name.dot-dot", "edge /bins/../size"},
          {"fields.path.name.dot", "edge /bins/./size"},
          {"fields.path.name.empty", "edge /bins//size"},
          {"fields.path.name.slash", "edge /bins/a%2Fb/size"});
}

TEST(a_header_never_holds_a_line_break_or_nul_and_a_credential_is_left_alone) {
    Example example = {"GET /a",
                       .more = "headers: {X-Note: '{{note}}', Authorization: 'Bearer {{note}}'}",
                       .inputs = "[{name: note, type: string}]", .values = "{note: hi}"};
    CHECK(example_basis(arena, example), {"fields.header.X-Note.line-breaks", NULL},
          {"fields.header.X-Note.control-chars", NULL},
          {"fields.header.X-Note.one-letter", "edge /a X-Note:a Authorization:Bearer hi"},
          {"fields.header.Authorization.one-letter", NULL});
}

TEST(form_and_multipart_fields_are_varied_with_and_without_a_spec) {
    Example example = {"POST /a", .more = "form: {n: 5, who: {name: ann}}"};
    CHECK(example_basis(arena, example), {"fields.form.n.negative", "edge * n=-1&who[name]=ann"},
          {"fields.form.who[name].missing", "edge * n=5"});
    example.operation = "{requestBody: {content: {application/x-www-form-urlencoded: {schema: {"
                        "properties: {n: {type: integer, maximum: 6}, on: {type: boolean},"
                        "who: {properties: {age: {type: integer}}}}}}}}}";
    CHECK(example_basis(arena, example),
          {"fields.form.n.above-max", "negative * n=7&who[name]=ann"},
          {"fields.form.on.true", "positive * n=5&who[name]=ann&on=true"},
          {"fields.form.who.age.zero", "edge * n=5&who[name]=ann&who[age]=0"});
    CHECK(example_basis(arena, (Example){"POST /a", .more = "multipart: {n: 5}"}),
          {"fields.form.n.zero", "edge *name=\"n\"\\r\\n\\r\\n0\\r\\n--*"});
}

TEST(without_a_spec_every_case_is_an_edge_case) {
    Example example = {"POST /a", .body = "{\"items\":[{{#items}}{\"n\":{{.}}}{{/items}}]}",
                       .inputs = "[{name: items, type: 'integer[]'}]", .values = "{items: [1, 2]}"};
    Basis *basis = example_basis(arena, example);
    CHECK(basis, {"fields.body.items.0.null", "edge /a {\"items\":[null,{\"n\":2}]}"},
          {"fields.body.items.1.n.large", "edge /a {\"items\":[{\"n\":1},{\"n\":2147483648}]}"});
    Yield yield = family_yield(arena, family_fields, basis);
    LIST_EACH (const Case, made, &yield.cases)
        assert_int_equal(made->mode, MODE_EDGE);
}

TEST(nothing_is_positive_where_the_happy_path_breaks_the_spec) {
    Example example = {"POST /a", .body = "{\"on\":true}",
                       .schema = "{required: [other], properties: {on: {type: boolean}}}"};
    CHECK(example_basis(arena, example), {"fields.body.on.false", "edge /a {\"on\":false}"});
}

TEST(a_repeated_element_takes_its_ids_from_the_setup_that_it_runs_on) {
    Example example = {"POST /a", .body = "{\"lines\":[{\"part\":\"{{part}}\"}]}",
                       .inputs = "[{name: part, type: string}]", .values = "{part: first}",
                       .wired = "part"};
    Yield yield = family_yield(arena, family_fields, example_basis(arena, example));
    example.values = "{part: second}";
    const Request *fresh = example_basis(arena, example)->request;
    assert_string_equal(
        case_sends(arena, fresh, case_named(&yield.cases, "fields.body.lines.repeated")),
        "/a {\"lines\":[{\"part\":\"second\"},{\"part\":\"second\"}]}");
    LIST_EACH (const Case, made, &yield.cases)
        assert_null(strstr(case_sends(arena, fresh, made), "first"));
}

TEST(no_case_touches_a_skipped_input) {
    Example example = {
        "POST /a?q={{note}}", .body = "{\"n\":1,\"box\":{\"note\":\"{{note}}\",\"m\":2}}",
        .inputs = "[{name: note, type: string}]", .values = "{note: kept}", .skipped = "note"};
    Basis *basis = example_basis(arena, example);
    CHECK(basis, {"fields.body.box.m.zero", "edge *"});
    Yield yield = family_yield(arena, family_fields, basis);
    family_pairs(basis, &yield);
    family_syntax(basis, &yield);
    LIST_EACH (const Case, made, &yield.cases) {
        const char *sent = case_sends(arena, basis->request, made);
        assert_text_contains(sent, "/a?q=kept ");
        assert_text_contains(sent, "\"note\":\"kept\"");
    }
}

static void assert_no_small_number(const Value *value) {
    VALUE_EACH_ITEM (item, value)
        assert_no_small_number(item);
    VALUE_EACH_MEMBER (member, value)
        assert_no_small_number(member->value);
    if (value_is(value, VALUE_NUMBER) || number_is_valid(value_as_string(value))) {
        double number = number_to_double(value->text);
        assert_true(number == 500 || number > 1e9 || number < -1e9);
    }
    assert_false(value_is(value, VALUE_BOOLEAN));
}

TEST(a_write_gets_no_id_that_could_exist_and_no_real_host) {
    Example example = {
        "PUT /a/500", .path = "/a/{key}", .body = "{}",
        .responses = "[{ownerId: 3, items: [{hook: 'https://a.example/older'}]}]",
        .operation =
            "{parameters: [{name: key, in: path, schema: {type: integer, minimum: 1}}],"
            "requestBody: {content: {application/json: {schema: {properties: {"
            "ownerId: {type: integer, example: 1}, toAccount: {type: integer},"
            "labels: {type: array, description: label ids, items: {type: integer}},"
            "link: {required: [user_id], properties: {user_id: {type: string, example: '2'}}},"
            "hook: {type: string, example: 'http://localhost/x'}}}}}}}"};
    Basis *basis = example_basis(arena, example);
    Yield yield = family_yield(arena, family_fields, basis);
    family_pairs(basis, &yield);
    const RandomSpace *space = family_random_prepare(arena, basis);
    for (uint64_t index = 1; index <= 200; index++)
        LIST_PUSH(arena, &yield.cases, family_random_case(arena, space, index));
    LIST_EACH (const Case, made, &yield.cases) {
        Request request = *basis->request;
        assert_true(patches_apply(arena, &made->patches, &request, &(Error){.arena = arena}));
        const Value *body = json_parse(arena, request.body, NULL);
        assert_no_small_number(value_string(arena, string_slice(request.target, 3, NOT_FOUND)));
        assert_no_small_number(value_get(body, "ownerId"));
        assert_no_small_number(value_get(body, "toAccount"));
        assert_no_small_number(value_get(body, "labels"));
        assert_no_small_number(value_get(body, "link"));
        assert_true(!body || sample_is_harmless(body));
        assert_false(string_contains(request.body, STRING("older")));
    }
}

TEST(a_delete_is_never_sent_without_its_ids) {
    Example example = {"POST /bins/bulk-delete?shelf={{shelf}}",
                       .body = "{\"ids\":[\"{{id}}\"],\"force\":true}",
                       .inputs = "[{name: id, type: string}, {name: shelf, type: string}]",
                       .values = "{id: b1, shelf: s1}", .wired = "id,shelf"};
    Basis *basis = example_basis(arena, example);
    CHECK(basis, {"fields.query.shelf.missing", NULL}, {"fields.query.shelf.empty", NULL},
          {"fields.body.ids.empty", NULL}, {"fields.body.ids.null", NULL},
          {"fields.body.ids.0.malformed-id", "edge *"}, {"fields.body.force.missing", "edge *"});
    CHECK_CASES(family_syntax, basis, {"syntax.object-body", NULL},
                {"syntax.no-content-type", NULL}, {"syntax.query.shelf.brackets", NULL});
}

TEST(a_code_of_no_declared_form_gets_near_misses_and_a_secret_none) {
    Example example = {"POST /a",
                       .body = "{\"slot\":\"AB-12\",\"apiKey\":\"AB-12\",\"currency\":\"EUR\"}"};
    CHECK(example_basis(arena, example),
          {"fields.body.slot.other-letters", "edge /a {\"slot\":\"ZZ-12\",*"},
          {"fields.body.slot.all-zeros", "edge /a {\"slot\":\"AB-00\",*"},
          {"fields.body.currency.no-minor-unit", "edge *\"JPY\"}"},
          {"fields.body.apiKey.all-zeros", NULL}, {"fields.body.apiKey.cut-short", NULL});
}

TEST(a_message_keeps_the_spelling_of_its_template_and_one_field_of_a_oneof) {
    Basis *basis = example_basis(arena, (Example){"POST /a", .body = "{\"by_post\":{}}"});
    const Value *schema = unit_value(
        arena,
        "{properties: {byPost: {$ref: '#/$defs/Way', x-proto-name: by_post, x-proto-oneof: way},"
        "byHand: {$ref: '#/$defs/Way', x-proto-name: by_hand, x-proto-oneof: way}},"
        "$defs: {Way: {properties: {days: {type: integer}}}}}");
    basis->message =
        schema_compile(arena, schema, &(SchemaOptions){SCHEMA_2020_12}, &(Error){.arena = arena});
    CHECK(basis, {"fields.body.by_post.days.zero", "edge /a {\"by_post\":{\"days\":0}}"},
          {"fields.body.byHand.days.zero", "edge /a {\"byHand\":{\"days\":0}}"});
}

TEST(schemas_that_recur_or_multiply_stay_small_and_say_what_was_left_out) {
    Example example = {"POST /a", .body = "{}", .schema = "{$ref: '#/components/schemas/Folder'}",
                       .schemas = "{Folder: {properties: {size: {type: integer},"
                                  " parent: {$ref: '#/components/schemas/Folder'}}}}"};
    CHECK(example_basis(arena, example),
          {"fields.body.parent.size.zero", "edge /a {\"parent\":{\"size\":0}}"},
          {"fields.body.parent.parent.size.zero", NULL});

    Buffer schemas = {.arena = arena};
    for (int i = 0; i < 30; i++)
        buffer_format(&schemas,
                      "S%d: {properties: {a: {$ref: '#/components/schemas/S%d'},"
                      " b: {$ref: '#/components/schemas/S%d'}}},",
                      i, i + 1, i + 1);
    example.schemas = text_format(arena, "{%s S30: {type: string}}", buffer_text(&schemas));
    example.schema = "{$ref: '#/components/schemas/S0'}";
    Yield yield = family_yield(arena, family_fields, example_basis(arena, example));
    assert_in_range(yield.cases.count, 100, 2500);
    assert_text_contains(names_join(arena, &yield.notes, "\n"), "outermost fields");
}

RUN_TESTS(CASE(both_sides_of_a_bound_are_exact),
          CASE(an_exclusive_bound_of_a_float_holds_in_32_bits),
          CASE(a_format_gets_awkward_values_and_near_misses),
          CASE(a_string_gets_its_lengths_its_pattern_and_its_members),
          CASE(null_is_negative_only_where_the_schema_forbids_it),
          CASE(an_array_gets_empty_repeated_null_and_too_many_elements),
          CASE(a_map_gets_odd_keys_and_values),
          CASE(an_absent_field_comes_with_valid_parents_and_siblings),
          CASE(each_branch_is_sent_and_its_fields_varied),
          CASE(a_read_only_field_is_not_required_and_a_write_only_one_is),
          CASE(parameters_are_written_in_their_style), CASE(as_text_a_number_is_a_valid_string),
          CASE(a_value_that_changes_the_route_is_encoded_and_never_positive_or_negative),
          CASE(a_header_never_holds_a_line_break_or_nul_and_a_credential_is_left_alone),
          CASE(form_and_multipart_fields_are_varied_with_and_without_a_spec),
          CASE(without_a_spec_every_case_is_an_edge_case),
          CASE(nothing_is_positive_where_the_happy_path_breaks_the_spec),
          CASE(a_repeated_element_takes_its_ids_from_the_setup_that_it_runs_on),
          CASE(no_case_touches_a_skipped_input),
          CASE(a_write_gets_no_id_that_could_exist_and_no_real_host),
          CASE(a_delete_is_never_sent_without_its_ids),
          CASE(a_code_of_no_declared_form_gets_near_misses_and_a_secret_none),
          CASE(a_message_keeps_the_spelling_of_its_template_and_one_field_of_a_oneof),
          CASE(schemas_that_recur_or_multiply_stay_small_and_say_what_was_left_out))
