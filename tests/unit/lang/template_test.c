#include "lang/rows.h"

#include "base/encoding.h"
#include "data/random_value.h"
#include "data/xml.h"
#include "lang/layout.h"
#include "project/template_file.h"

static const Template *load(Arena *arena, const Value *request, Error *error) {
    Value *document = value_object(arena);
    value_add_text(arena, document, "adapter", "it");
    value_add(arena, document, "request", request);
    Map templates = {0};
    templates_add(arena, document, AAT_SOURCE_DIR "/tests", &templates, error);
    return map_get_text(&templates, "it");
}

static const Template *load_text(Arena *arena, const char *key, String text, const char *type,
                                 Error *error) {
    Value *request = value_copy_shallow(arena, unit_value(arena, "{method: POST, path: /}"));
    value_set(arena, request, string_of(key), value_string(arena, text));
    if (type)
        value_add(arena, request, "headers",
                  unit_value(arena, text_format(arena, "{content-type: '%s'}", type)));
    return load(arena, request, error);
}

static const Request *render(Arena *arena, const Template *template, const Row *row, Error *error) {
    const Value *inputs = unit_value(arena, row->data ? row->data : "{}");
    return template ? template_render(arena, template, inputs, (OuterHeaders){0}, error) : NULL;
}

static const char *body_as(Arena *arena, const Row *row, const char *type, Error *error) {
    const Request *request =
        render(arena, load_text(arena, "body", string_of(row->text), type, error), row, error);
    return request ? string_to_text(arena, request->body) : NULL;
}

static const char *plain(Arena *arena, const Row *row, Error *error) {
    return body_as(arena, row, "text/plain", error);
}

static const char *json(Arena *arena, const Row *row, Error *error) {
    return body_as(arena, row, "application/Problem+JSON", error);
}

static const char *encoded(Arena *arena, const Row *row, Error *error) {
    return body_as(arena, row, "application/X-WWW-Form-Urlencoded; charset=utf-8", error);
}

static const char *unlabelled(Arena *arena, const Row *row, Error *error) {
    return body_as(arena, row, NULL, error);
}

static const char *target(Arena *arena, const Row *row, Error *error) {
    const Request *request =
        render(arena, load_text(arena, "path", string_of(row->text), NULL, error), row, error);
    return request ? string_to_text(arena, request->target) : NULL;
}

/* The row's text is more keys of a request. */
static const char *keys(Arena *arena, const Row *row, Error *error) {
    const Value *written =
        unit_value(arena, text_format(arena, "{method: POST, path: /, %s}", row->text));
    const Request *request = render(arena, load(arena, written, error), row, error);
    return request ? string_to_text(arena, request->body) : NULL;
}

static const char *form(Arena *arena, const Row *row, Error *error) {
    return keys(arena, &(Row){text_format(arena, "form: {%s}", row->text), row->data}, error);
}

TEST(a_closing_tag_closes_the_innermost_block_of_its_key) {
    CHECK_ROWS(
        plain, {"{{?x}}[{{#x}}{{.}}{{/x}}]{{/x}}", "{x: [1, 2]}", "[1,2]"},
        {"{{?x}}[{{#x}}{{.}}{{/x}}]{{/x}}", "{}", ""},
        {"{{#a-b_1[]}}{{.}}{{/a-b_1[]}}", "{'a-b_1[]': [1]}", "1"},
        {"{{?x}}a", NULL, "error: {{?x}} is an unclosed block"},
        {"{{?x}}a{{/y}}", NULL, "error: unclosed"}, {"a{{/x}}", NULL, "error: closes no block"},
        {"{{? x}}a{{/ x}}", NULL, "error: no spaces"}, {"{{ ?x}}a", NULL, "error: no spaces"},
        {string_repeat(arena, STRING("{{?x}}"), 600).bytes, NULL, "error: limit of 512"});
}

TEST(a_conditional_holds_for_all_but_absent_null_and_the_empty_string) {
    const char *each = "{{?a}}a{{/a}}{{?b}}b{{/b}}{{?c}}c{{/c}}{{?d}}d{{/d}}";
    CHECK_ROWS(plain, {each, "{a: null, b: '', d: ' '}", "d"},
               {each, "{a: false, b: 0, c: [], d: {}}", "abcd"},
               {"{{?a|b}}x{{/a|b}}", "{b: 1}", "x"}, {"{{?a|b}}x{{/a|b}}", "{a: ''}", ""},
               {"{{?a}}1{{?b}}{{b}}{{/b}}2{{/a}}", "{a: 1}", "12"});
    CHECK_ROWS(json, {"{{{?a}}\"a\":1,{{/a}}{{?b}}\"b\":1{{/b}}}", "{a: 1}", "{\"a\":1,}"});
}

TEST(an_iteration_sees_its_element_its_index_and_the_inputs) {
    CHECK_ROWS(
        plain, {"{{#x}}{{@index}}:{{.f}}{{u}}{{/x}}", "{x: [{f: a}, {f: b}], u: '!'}", "0:a!,1:b!"},
        {"{{#x}}{{.}}{{/x}}", "{x: []}", ""}, {"{{#x}}{{.}}{{/x}}", "{}", "error: absent"},
        {"{{#x}}{{.}}{{/x}}", "{x: a}", "error: needs a list"},
        {"{{#x}}{{.f}}{{/x}}", "{x: [{g: 1}]}", "error: no field \"f\""},
        {"{{#x}}{{.f.g}}{{/x}}", "{x: [{f: {g: 1}}]}", "error: no field"},
        {"{{#x}}({{#y}}{{.}}{{@index}}{{/y}}){{/x}}", "{x: [a, b], y: [c, d]}", "(a0,a0),(b1,b1)"},
        {"{{.}}", NULL, "error: only inside"});
}

TEST(copies_are_joined_by_a_comma_unless_they_are_pairs) {
    const char *list = "{x: [1, 2]}";
    CHECK_ROWS(target, {"/a?{{#x}}k={{.}}{{/x}}", list, "/a?k=1&k=2"},
               {"/a?b=0&{{#x}}k={{.}}{{/x}}", list, "/a?b=0&k=1&k=2"},
               {"/a?b=0{{#x}}&k={{.}}{{/x}}", list, "/a?b=0&k=1&k=2"},
               {"/a?{{#x}}k={{.}}&{{/x}}b=0", list, "/a?k=1&k=2&b=0"},
               {"/a?k={{#x}}{{.}}{{/x}}", list, "/a?k=1,2"},
               {"/a?k={{#x}}n={{.}}{{/x}}", list, "/a?k=n=1,n=2"},
               {"/{{#x}}k={{.}}{{/x}}", list, "/k=1,k=2"});
    CHECK_ROWS(encoded, {" {{#x}}k[{{@index}}]={{.}}{{/x}}\n", list, "k[0]=1&k[1]=2"});
    CHECK_ROWS(plain, {"{{#x}}&k={{.}}{{/x}}", list, "&k=1,&k=2"});
}

TEST(a_placeholder_is_an_input_and_nothing_else) {
    CHECK_ROWS(plain, {"{{ a }}}", "{a: 1}", "1}"}, {"<{{a}}>", "{a: null}", "<>"},
               {"{{a}}{{b}}{{c}}{{a}}", "{b: 1}", "error: unresolved placeholders: a, c"},
               {"{{a.b}} {{uuid}} {{env.HOME}}", "{a: {b: 1}}", "error: a.b, uuid, env.HOME"},
               {"{{a}}", "{a: '{{b}}{{?b}}', b: 1}", "{{b}}{{?b}}"});
}

TEST(the_text_of_a_value_has_no_exponent_and_sorted_keys) {
    CHECK_ROWS(plain,
               {"{{a}} {{b}} {{c}}", "{a: 1e21, b: 1.5e-7, c: True}",
                "1000000000000000000000 0.00000015 true"},
               {"{{a}}", "{a: {z: [1, null], b: \"<é>\"}}", "{\"b\":\"<é>\",\"z\":[1,null]}"});
}

TEST(a_value_is_escaped_for_its_position) {
    const char *odd = "{x: \"a b/?$&+:=@,~é\\\"\"}", *list = "{x: ['a,b', 'c d']}";
    CHECK_ROWS(target, {"/{{x}}", odd, "/a%20b%2F%3F$&+:=@%2C~%C3%A9%22"},
               {"/?k={{x}}", odd, "/?k=a+b%2F%3F%24%26%2B%3A%3D%40%2C~%C3%A9%22"},
               {"/{{x}}", list, "/a%2Cb,c%20d"},
               {"/?j=0&k[]={{x}}", list, "/?j=0&k[]=a%2Cb&k[]=c+d"},
               {"/?k=-{{x}}", list, "/?k=-a%2Cb,c+d"}, {"/?k={{x}}", "{x: []}", "/?k="});
    CHECK_ROWS(json, {"[\"{{x}}\"]", "{x: \"<&é>\\\"\\n\\\\\"}", "[\"<&é>\\\"\\n\\\\\"]"},
               {"[{{x}}]", "{x: 'a \"b\"'}", "[a \"b\"]"},
               {"[{{x}},\"{{x}}\"]", "{x: null}", "[null,\"\"]"},
               {"[{{x}},\"{{x}}\"]", "{x: [a]}", "[[\"a\"],\"[\\\"a\\\"]\"]"});
    CHECK_ROWS(plain, {"\"{{x}}\"", odd, "\"a b/?$&+:=@,~é\"\""});
}

TEST(position_follows_the_literal_text_that_is_left) {
    CHECK_ROWS(json, {"[{{q}},{{x}}]", "{q: '\"', x: \"\\t\"}", "[\",\t]"},
               {"\"\\\"{{x}}\\\\\"{{x}}", "{x: \"\\t\"}", "\"\\\"\\t\\\\\"\t"},
               {"{{?q}}\"{{/q}}{{x}}", "{x: \"\\t\"}", "\t"});
    CHECK_ROWS(target, {"/{{q}}{{x}}", "{q: '?', x: ' '}", "/%3F%20"},
               {"/{{?q}}?{{/q}}{{x}}", "{x: ' '}", "/%20"},
               {"/{{?q}}?{{/q}}{{x}}", "{q: 1, x: ' '}", "/?+"});
}

TEST(without_a_content_type_a_body_that_opens_like_json_is_json) {
    const char *quote = "{x: '\"'}";
    CHECK_ROWS(unlabelled, {" [\"{{x}}\"]\n", quote, " [\"\\\"\"]\n"},
               {"a \"{{x}}\"", quote, "a \"\"\""});
}

TEST(a_form_flattens_maps_and_lists_in_written_order) {
    CHECK_ROWS(form, {"z: 007, 'a b': 'c&d', e: ''", NULL, "z=007&a+b=c%26d&e="},
               {"o: {i: 1, 'tags[]': [a, b], d: {e: 2}}", NULL,
                "o[i]=1&o[tags][]=a&o[tags][]=b&o[d][e]=2"},
               {"k: [a, b], 'm[]': [{f: 1}, {f: 2}]", NULL, "k=a&k=b&m[0][f]=1&m[1][f]=2"});
}

TEST(a_form_field_that_is_one_placeholder_expands_its_input) {
    CHECK_ROWS(form,
               {"a: '{{a}}', b: '{{b}}', c: '{{c}}', d: '{{d}}', e: '{{e}}', f: '{{f}}'",
                "{a: null, b: '', c: [], d: {}, f: false}", "f=false"},
               {"k: '{{x}}'", "{x: {z: 1, a: [1, null, 2], n: null}}", "k[a]=1&k[a]=2&k[z]=1"},
               {"k: '{{x}}'", "{x: [[a, b], {f: 1}]}", "k[0]=a&k[0]=b&k[1][f]=1"});
}

TEST(any_other_form_field_is_one_pair_unless_its_conditional_leaves_nothing) {
    CHECK_ROWS(form, {"k: '{{x}}{{x}}'", "{x: ''}", "k="},
               {"k: '-{{x}}'", "{x: [1]}", "k=-%5B1%5D"}, {"k: '{{?x}}a{{/x}}', j: 1", "{}", "j=1"},
               {"k: '-{{x}}'", "{}", "error: unresolved"});
}

TEST(a_form_that_cannot_be_sent_does_not_load) {
    CHECK_ROWS(
        form, {"k: null", NULL, "error: has no value"}, {"'': 1", NULL, "error: empty key"},
        {"'{{k}}': 1", NULL, "error: placeholder in its key"},
        {"'a[b]': 1, a: {b: 2}", NULL, "error: given twice"},
        {"'a[b][]': 1, a: {'b[]': 2}", NULL, "a[b][]=1&a[b][]=2"},
        {"k: [[1]]", NULL, "error: list in a list"}, {"a: &x 1, b: *x", NULL, "error: alias"},
        {"a: &x {c: 1}, b: {<<: *x}", NULL, "error: alias"},
        {"k: '{{#x}}{{.}}{{/x}}'", NULL, "error: iteration"},
        {"k: '{{@index}}'", NULL, "error: only inside"}, {"k: '{{?x}}'", NULL, "error: unclosed"});
    CHECK_ROWS(
        keys,
        {"form: {a: 1}, headers: {Content-Type: text/plain}", NULL, "error: a form is sent as"},
        {"form: {a: 1}, body: b", NULL, "error: only one of"},
        {"form: {a: 1}, multipart: {a: 1}", NULL, "error: only one of"},
        {"multipart: {a: {file: ../CMakeLists.txt}}", NULL, "error: not inside the project"},
        {"multipart: {a: {file: '{{f}}'}}", "{f: ../CMakeLists.txt}",
         "error: not inside the project"},
        {"multipart: {a: {content: x, file: y}}", NULL, "error: either content or file"},
        {"body: {a: 1}", NULL, "error: must be text"},
        {"rpc: a.B/C", NULL, "error: protocol: grpc"});
}

TEST(nested_iterations_stop_at_a_limit) {
    String text = string_concat(arena, string_repeat(arena, STRING("{{#x}}"), 40),
                                string_repeat(arena, STRING("{{/x}}"), 40));
    text = string_replace(arena, text, STRING("{{#x}}{{/x}}"), STRING("{{#x}}{{big}}{{/x}}"));
    const char *inputs =
        text_format(arena, "{x: [1, 2], big: %s}", string_repeat(arena, STRING("a"), 99999).bytes);
    CHECK_ROWS(plain, {text.bytes, inputs, "error: past the limit of 64 MB"});
}

TEST(a_filter_writes_a_value_in_its_own_way) {
    const char *list = "{x: [1, 'a,b']}", *object = "{x: {k: 1, m: '&'}}";
    CHECK_ROWS(target, {"/a?k={{x|form}}", list, "/a?k=1,a%2Cb"},
               {"/a?z=0&k={{ x | pipeDelimited }}&y={{x}}", list, "/a?z=0&k=1%7Ca%2Cb&y=1&y=a%2Cb"},
               {"/a?f={{x|form*}}", object, "/a?k=1&m=%26"},
               {"/a?f={{x|deepObject}}", object, "/a?f[k]=1&f[m]=%26"},
               {"/a?f=0{{x|label*}}", "{x: [1, 2]}", "/a?f=0.1.2"},
               {"/a?f={{x|json}}", "{x: s}", "/a?f=%22s%22"},
               {"/a;k={{x|matrix*}}", list, "/a;k=1;k=a%2Cb"},
               {"/a/.{{x|label*}}", "{x: [1, 2]}", "/a/.1.2"},
               {"/{{x|segments}}", "{x: 'a/b?'}", "/a/b%3F"},
               {"/{{x|segments}}", "{x: a/..}", "/a%2F.."}, {"/{{x|segments}}", "{x: /a}", "/%2Fa"},
               {"/{{x|upper}}", "{x: a}", "error: unresolved placeholders: x|upper"});
    CHECK_ROWS(plain, {"<a n='1'>{{x|xml}}</a>", list, "<a n='1'>1</a><a n='1'>a,b</a>"},
               {"<a>{{x|xml}}</a>", object, "<a><k>1</k><m>&amp;</m></a>"},
               {"{{#x}}<a>{{.|xml}}</a>{{/x}}", "{x: ['<']}", "<a>&lt;</a>"},
               {"{{x|file.csv}}", "{x: 'a,b'}", "a,b"},
               {"{{x|file.json}}", "{x: a}", "{\"name\": \"a\"}\n"},
               {"{{x|stem}}", "{x: long-enough}", "long-enough"});
    CHECK_ROWS(form, {"k: '{{x|spaceDelimited}}'", "{x: [1, 2]}", "k=1+2"},
               {"k: '{{x|form*}}'", object, "k=1&m=%26"}, {"k: '{{x|form}}'", "{}", ""});
}

TEST(no_string_escapes_through_a_filter) {
    Random random = random_create(7);
    Error error = {.arena = arena};
    const Template *template =
        load(arena,
             unit_value(arena, "{method: POST, path: '/{{x|segments}}?k={{x|form}}&n={{x|stem}}', "
                               "body: '<a n=\"{{x|xml}}\">{{x|xml}}</a>'}"),
             &error);
    int well_formed = 0;
    for (int i = 0; i < 2000; i++) {
        String text = random_string(arena, &random), path, query, stem;
        Value *inputs = value_object(arena);
        value_add(arena, inputs, "x", value_string(arena, text));
        const Request *request =
            template_render(arena, template, inputs, (OuterHeaders){0}, &error);
        string_cut(string_slice(request->target, 1, NOT_FOUND), '?', &path, &query);
        string_cut(query, '&', &query, &stem);
        assert_true(string_equal(percent_decode(arena, path, false), text));
        assert_false(string_contains(path, STRING("//")) || string_contains(path, STRING("../")));
        assert_true(
            string_equal(percent_decode(arena, string_slice(query, 2, NOT_FOUND), true), text));
        assert_false(string_contains(stem, STRING("%")) || string_contains(stem, STRING(".")));
        /* XML cannot hold every character. */
        const XmlElement *root = xml_parse(arena, request->body);
        well_formed += root != NULL;
        assert_true(!root || (string_equal(root->text, text) &&
                              string_equal(root->attributes.items[0].value, text)));
    }
    assert_true(well_formed > 100);
}

TEST(any_string_arrives_as_itself) {
    Random random = random_create(6);
    Error error = {.arena = arena};
    const Template *template = load(
        arena, unit_value(arena, "{method: POST, path: '/{{x}}?k={{x}}', body: '[\"{{x}}\"]'}"),
        &error);
    for (int i = 0; i < 2000; i++) {
        String text = random_string(arena, &random), path, query;
        Value *inputs = value_object(arena);
        value_add(arena, inputs, "x", value_string(arena, text));
        const Request *request =
            template_render(arena, template, inputs, (OuterHeaders){0}, &error);
        string_cut(string_slice(request->target, 1, NOT_FOUND), '?', &path, &query);
        assert_true(string_equal(percent_decode(arena, path, false), text));
        assert_true(
            string_equal(percent_decode(arena, string_slice(query, 2, NOT_FOUND), true), text));
        assert_true(string_equal(value_at(json_parse(arena, request->body, NULL), 0)->text, text));
    }
}

TEST(any_text_renders_or_says_why_and_has_a_layout) {
    static const char *const types[] = {"application/json", "application/x-www-form-urlencoded"};
    Random random = random_create(7);
    const Value *inputs = unit_value(arena, "{x: [1, {f: 2}], y: a}");
    size_t rendered = 0;
    for (int i = 0; i < 6000; i++) {
        Arena *scratch = arena_create();
        Error error = {.arena = scratch};
        String text =
            random_pieces(scratch, &random,
                          "{{x}}|{{y}}|{{?y}}|{{/y}}|{{#x}}{{.}}{{/x}}|{{?y}}{{/y}}|{{#x}}|"
                          "{{/x}}|{{|}}|{|}|[|]|\"|\\|:|,|?|&|=|/|k| ",
                          10);
        const Template *template =
            load_text(scratch, i % 3 == 2 ? "path" : "body", text, types[i % 3 % 2], &error);
        bool worked =
            template && template_render(scratch, template, inputs, (OuterHeaders){0}, &error);
        assert_true(worked != error_failed(&error));
        if (template) {
            const Layout *layout = template_layout(scratch, template, (OuterHeaders){0});
            assert_true(layout_input_use(layout, "y").used || !worked ||
                        !string_contains(text, STRING("{{y}}")));
        }
        rendered += worked;
        arena_destroy(scratch);
    }
    assert_in_range(rendered, 1000, 5900);
}

/* Each field as `name`, with `=input` if one is its whole value, `?` in a block and `!` if it has
 * no address. */
static const char *fields(Arena *arena, const Row *row, Error *error) {
    const Template *template = load_text(arena, row->data, string_of(row->text), NULL, error);
    const Layout *layout = template_layout(arena, template, (OuterHeaders){0});
    NameList shown = {0};
    LIST_EACH (const LayoutField, field, &layout->fields)
        LIST_PUSH(arena, &shown,
                  text_format(arena, "%s%s%s%s%s", string_to_text(arena, field->name),
                              field->input ? "=" : "", field->input ? field->input : "",
                              field->in_block ? "?" : "", field->addressable ? "" : "!"));
    return names_join(arena, &shown, " ");
}

TEST(a_layout_names_the_fields_that_a_template_writes) {
    CHECK_ROWS(fields,
               {"/a/{{id}}/x{{n}}?k={{k}}&l=1{{?o}}&o={{o}}{{/o}}", "path", "0 1=id 2 k=k l o=o?"},
               {"{\"a.b\": {{n}}, \"c\": {\"d\": \"x{{n}}\"}{{?o}}, \"o\": \"{{o}}\"{{/o}}}",
                "body", "a\\.b=n c c.d o=o?"},
               {"{\"l\": [1, {{#x}}{{.}}{{/x}}, 2], \"{{k}}\": 1}", "body", "l l.0 l.#?! l.#! *!"});
}

RUN_TESTS(CASE(a_closing_tag_closes_the_innermost_block_of_its_key),
          CASE(a_conditional_holds_for_all_but_absent_null_and_the_empty_string),
          CASE(an_iteration_sees_its_element_its_index_and_the_inputs),
          CASE(copies_are_joined_by_a_comma_unless_they_are_pairs),
          CASE(a_placeholder_is_an_input_and_nothing_else),
          CASE(the_text_of_a_value_has_no_exponent_and_sorted_keys),
          CASE(a_value_is_escaped_for_its_position),
          CASE(position_follows_the_literal_text_that_is_left),
          CASE(without_a_content_type_a_body_that_opens_like_json_is_json),
          CASE(a_form_flattens_maps_and_lists_in_written_order),
          CASE(a_form_field_that_is_one_placeholder_expands_its_input),
          CASE(any_other_form_field_is_one_pair_unless_its_conditional_leaves_nothing),
          CASE(a_form_that_cannot_be_sent_does_not_load), CASE(nested_iterations_stop_at_a_limit),
          CASE(a_filter_writes_a_value_in_its_own_way), CASE(no_string_escapes_through_a_filter),
          CASE(any_string_arrives_as_itself), CASE(any_text_renders_or_says_why_and_has_a_layout),
          CASE(a_layout_names_the_fields_that_a_template_writes))
