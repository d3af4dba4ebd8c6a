/* Extract rules and Lua transforms. */
#include "lang/rows.h"

#include "lang/extract.h"
#include "lang/lua_sandbox.h"
#include "project/template_file.h"

static const char usual[] = "{\"id\":9007199254740993,\"cents\":1200,\"price\":19.90,\"none\":null,"
                            "\"items\":[{\"sku\":\"a\",\"at\":{\"n\":1.50}},{\"sku\":\"b\"}]}";

static void note_line(void *state, String line) {
    buffer_add(state, line);
    buffer_add_byte(state, '\n');
}

/* What was printed, and then the outputs. */
static const char *respond(Arena *arena, const Value *rules, const char *body, Error *error) {
    Value *document = value_copy_shallow(
        arena, unit_value(arena, "{adapter: it, request: {method: GET, path: /}}"));
    value_add(arena, document, "response", rules);
    Map templates = {0};
    if (!templates_add(arena, document, NULL, &templates, error))
        return NULL;
    Response response = {200, .body = string_of(body ? body : usual)};
    LIST_PUSH(arena, &response.headers, (Header){STRING("X-Tag"), STRING("a")});
    LIST_PUSH(arena, &response.headers, (Header){STRING("x-tag"), STRING("b")});
    Buffer shown = {.arena = arena};
    ExtractSource source = {&response, json_parse(arena, response.body, NULL), &shown,
                            .print = note_line};
    Value *outputs = NULL;
    if (!extract_outputs(arena, map_get_text(&templates, "it"), &source, &outputs, error))
        return NULL;
    json_write(&shown, outputs, JSON_COMPACT);
    return buffer_text(&shown);
}

static const char *extract(Arena *arena, const Row *row, Error *error) {
    return respond(arena, unit_value(arena, text_format(arena, "extract: {%s}", row->text)),
                   row->data, error);
}

static const char *transform(Arena *arena, const Row *row, Error *error) {
    Value *rules = value_copy_shallow(
        arena, unit_value(arena, row->data ? "{}" : "extract: {cents: cents, id: id, none: none}"));
    value_add_text(arena, rules, "transform", row->text);
    return respond(arena, rules, row->data, error);
}

#define GIVES(text, result)                                                                        \
    { text, NULL, result }

TEST(a_rule_reads_a_path_or_a_header) {
    CHECK_ROWS(extract,
               GIVES("a: price, b: {path: '$.items[0].at'}", "{\"a\":19.90,\"b\":{\"n\":1.50}}"),
               GIVES("a: {header: X-TAG}", "{\"a\":\"a, b\"}"),
               GIVES("a: {path: items, fields: {s: sku, n: at.n}}",
                     "{\"a\":[{\"s\":\"a\",\"n\":1.50},{\"s\":\"b\"}]}"));
}

TEST(missing_is_an_error_unless_optional_or_defaulted_and_null_is_a_value) {
    CHECK_ROWS(
        extract, GIVES("a: absent", "error: \"absent\" was not found"),
        GIVES("a: {header: X-No}", "error: header \"X-No\" was not found"),
        GIVES("a: {path: absent, optional: true}", "{}"), GIVES("a: none", "{\"a\":null}"),
        GIVES("a: {path: none, optional: true}", "{\"a\":null}"),
        GIVES("a: {path: none, default: '{{x}}'}, b: {header: X-No, default: 0}",
              "{\"a\":\"{{x}}\",\"b\":0}"),
        GIVES("a: {path: absent, fields: {s: sku}, default: [{t: 1}]}", "{\"a\":[{\"t\":1}]}"),
        GIVES("a: {path: price, fields: {s: sku}}", "error: not the array"));
}

TEST(a_rule_that_reads_the_body_needs_json_even_if_it_is_optional) {
    CHECK_ROWS(extract, {"a: {path: a, optional: true}", "<html>", "error: not valid JSON"},
               {"a: {path: a, default: 1}", "", "error: is empty"},
               {"a: {header: X-Tag}", "<html>", "{\"a\":\"a, b\"}"});
}

TEST(keys_of_a_rule_that_exclude_each_other_do_not_load) {
    CHECK_ROWS(extract, GIVES("a: {header: H, path: p}", "error: cannot be combined"),
               GIVES("a: {header: H, fields: {s: s}}", "error: cannot be combined"),
               GIVES("a: {path: p, optional: true, default: 1}", "error: cannot be combined"),
               GIVES("a: {path: p, fields: {s: s}, default: 1}", "error: must be a list"),
               GIVES("a: {optional: true}", "error: needs a path"),
               GIVES("a: 'p.#('", "error: invalid path"));
}

TEST(lua_is_version_5_1) {
    CHECK_ROWS(
        transform,
        GIVES("return {a = tostring(outputs.cents / 100), b = (7 / 2) .. ''}",
              "{\"a\":\"12\",\"b\":\"3.5\"}"),
        GIVES(
            "return {a = unpack({5}), b = table.getn({1}), c = math.mod(7, 4), d = math.pow(2, 3)}",
            "{\"a\":5,\"b\":1,\"c\":3,\"d\":8}"),
        GIVES("return {a = string.gfind('x y', '%a')()}", "{\"a\":\"x\"}"));
}

TEST(a_backslash_before_an_ordinary_character_is_dropped) {
    CHECK_ROWS(
        transform,
        GIVES("return {a = ('v1.5'):match('%d\\.%d'), b = \"\\-\\65\\\"\\\\.\"}",
              "{\"a\":\"1.5\",\"b\":\"-A\\\"\\\\.\"}"),
        GIVES("-- it's\nreturn {a = [=[]]'\\.]=], b = '\\/'}", "{\"a\":\"]]'\\\\.\",\"b\":\"/\"}"),
        GIVES("--[[ \n ' ]] return {a = '\\.'}", "{\"a\":\".\"}"));
}

#define TEXT_OF(expression, text) GIVES("return {a = " expression "}", "{\"a\":\"" text "\"}")

TEST(a_number_becomes_text_with_all_its_digits) {
    CHECK_ROWS(
        transform, TEXT_OF("'r-' .. 170000000000012", "r-170000000000012"),
        TEXT_OF("170000000000012 ..'/'..170000000000010 + 3", "170000000000012/170000000000013"),
        TEXT_OF("'r-' .. outputs.id", "r-9007199254740993"),
        TEXT_OF("1200 / 100 .. ' ' .. 0.1 + 0.2 .. ' ' .. 19.9", "12 0.30000000000000004 19.9"),
        TEXT_OF("1e-5 .. ' ' .. 1e21 .. ' ' .. 1 / 0 .. ' ' .. .5", "1e-05 1e+21 inf 0.5"),
        TEXT_OF("tostring(-170000000000012)", "-170000000000012"),
        TEXT_OF("table.concat({170000000000012, 'a', 1}, '-')", "170000000000012-a-1"),
        TEXT_OF("('%s %d %.1f'):format(170000000000012, 170000000000012, 0.25 + 1)",
                "170000000000012 170000000000012 1.3"),
        TEXT_OF("string.sub(170000000000012, -3)", "012"),
        TEXT_OF("(('a'):gsub('a', {a = 170000000000012}))", "170000000000012"),
        TEXT_OF("(('a'):gsub('a', function() return 170000000000012 end))", "170000000000012"),
        GIVES("print(170000000000012) return {}", "170000000000012\n{}"));
}

TEST(joining_text_is_otherwise_as_in_lua) {
    CHECK_ROWS(
        transform, TEXT_OF("'a..b' .. [[..]] --[[ .. ]]", "a..b.."),
        TEXT_OF("(function(...) return select('#', ...) .. ... end)('x', 'y')", "2x"),
        TEXT_OF("tostring('a' .. 'b' == 'ab')", "true"),
        GIVES("local t = setmetatable({}, {__concat = function(a, b)\n"
              "  return type(a) == 'table' and '<' .. b or a .. '>' end})\n"
              "return {a = t .. 'x', b = 'x' .. t}",
              "{\"a\":\"<x\",\"b\":\"x>\"}"),
        GIVES("\nreturn {a = outputs.no .. 'x'}", "error: line 2: attempt to concatenate a nil"),
        GIVES("\nreturn {a = 'x' .. outputs.no}", "error: line 2: attempt to concatenate"),
        GIVES("\nlocal a = string.sub(nil, 1)", "error: line 2: bad argument #1 to 'sub'"),
        GIVES("\nfor _ in pairs(outputs.no) do end", "error: line 2: bad argument #1 to 'pairs'"));
}

TEST(one_expression_joins_as_many_values_as_the_manual_says) {
    const char *script =
        text_format(arena, "return {a = #(1%s)}",
                    string_to_text(arena, string_repeat(arena, STRING(" .. 1"), 94)));
    CHECK_ROWS(transform, GIVES(script, "{\"a\":95}"));
}

TEST(keys_come_in_sorted_order) {
    CHECK_ROWS(
        transform,
        GIVES("local s = '' for k in pairs{z = 1, 'x', [true] = 1, a = 1, [false] = 1, [10] = 1,"
              " m = 1, 'y'} do s = s .. tostring(k) .. ' ' end return {a = s}",
              "{\"a\":\"1 2 10 a m z false true \"}"),
        GIVES("local s, t = '', {d = 1, c = 2, b = 3, a = false}\n"
              "for k, v in next, t do s = s .. k .. tostring(v) t[k], t.c = nil, nil end\n"
              "return {a = s, empty = next(t) == nil}",
              "{\"a\":\"afalseb3d1\",\"empty\":true}"),
        GIVES("local s, t = '', {b = 1, a = 1}\n"
              "for i in pairs(t) do for k in pairs(t) do s = s .. i .. k .. ' ' end end\n"
              "table.foreach(t, function(k) s = s .. k end) return {a = s}",
              "{\"a\":\"aa ab ba bb ab\"}"));
}

TEST(a_script_has_four_libraries_and_no_way_out) {
    CHECK_ROWS(
        transform,
        GIVES("local found = {}\n"
              "for name in ('dofile loadfile load loadstring require module getfenv setfenv '\n"
              "  .. 'collectgarbage newproxy io os debug package jit ffi inputs status '\n"
              "  .. 'table string math pcall'):gmatch('%a+') do\n"
              "  if _G[name] then found[#found + 1] = name end\n"
              "end\n"
              "return {found = found}",
              "{\"found\":[\"table\",\"string\",\"math\",\"pcall\"]}"),
        GIVES("kept = (kept or 0) + 1 return {kept = kept}", "{\"kept\":1}"),
        GIVES("kept = (kept or 0) + 1 return {kept = kept}", "{\"kept\":1}"),
        GIVES("\x1bLJ\x02", "error: wrong mode"));
}

TEST(a_script_sees_outputs_the_body_and_headers_and_can_print) {
    CHECK_ROWS(transform, GIVES("return outputs", "{\"cents\":1200,\"id\":9007199254740993}"),
               GIVES("return {a = json_path('items')[1].sku, b = json_path('$.items[1].sku'),"
                     " c = json_path('none') == nil, d = json_path('absent') == nil}",
                     "{\"a\":\"a\",\"b\":\"b\",\"c\":true,\"d\":true}"),
               {"return {a = header('x-TAG'), b = header('no'), c = json_path('a')}", "<html>",
                "{\"a\":\"a, b\"}"},
               GIVES("print('a', 1, nil) print() return {}", "a\t1\tnil\n\n{}"));
}

TEST(a_script_must_return_a_table_of_names) {
    CHECK_ROWS(transform, GIVES("outputs.a = 1", "error: must return a table"),
               GIVES("return {1, 2}", "error: returned a list"),
               GIVES("return 'a'", "error: returned string"),
               GIVES("\nerror('no luck')", "error: line 2: no luck"),
               GIVES("error({})", "error: a table"), GIVES("return (", "error: line 1"));
}

TEST(a_table_comes_back_as_a_list_only_if_its_keys_are_1_to_n) {
    CHECK_ROWS(
        transform,
        GIVES("return {a = {1, 'b'}, b = {}, c = {[1] = 1, [3] = 3}, d = {1, x = 2}, e = print}",
              "{\"a\":[1,\"b\"],\"b\":[],\"c\":{\"1\":1,\"3\":3},\"d\":{\"1\":1,\"x\":2},"
              "\"e\":null}"),
        GIVES("return {a = 0.1 + 0.2, b = 1e21, c = 0 / 0}",
              "{\"a\":0.30000000000000004,\"b\":1000000000000000000000,\"c\":null}"),
        GIVES("local t = {} t.t = t return t", "error: contains itself"));
}

TEST(memory_and_depth_are_limited_whatever_a_script_catches) {
    CHECK_ROWS(transform, GIVES("return {a = ('x'):rep(1e9)}", "error: memory limit of 64 MB"),
               GIVES("pcall(string.rep, 'x', 1e9) return {}", "error: memory limit"),
               GIVES("local t = {('x'):rep(1e6)} for i = 1, 40 do t = {t, t} end return {t = t}",
                     "error: memory limit"),
               GIVES("local function f() return 1 + f() end f()", "error: stack overflow"),
               GIVES("local function f() ('x'):gsub('x', f) end f()", "error: stack overflow"));
}

static int run_text(lua_State *lua) {
    sandbox_load(lua, string_of(sandbox_context(lua)));
    lua_call(lua, 0, 0);
    return 0;
}

TEST(time_is_limited_whatever_a_script_catches) {
    static const char *const endless[] = {
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "local function f() while true do end end while true do xpcall(f, f) end",
        "table.sort({1, 2}, function() while true do end end)",
    };
    assert_int_equal(SANDBOX_TIME_LIMIT, 5 * SECOND);
    for (size_t i = 0; i < COUNT_OF(endless); i++)
        assert_text_contains(sandbox_run(arena, 10 * MILLISECOND, run_text, (void *)endless[i]),
                             "time limit");
}

RUN_TESTS(CASE(a_rule_reads_a_path_or_a_header),
          CASE(missing_is_an_error_unless_optional_or_defaulted_and_null_is_a_value),
          CASE(a_rule_that_reads_the_body_needs_json_even_if_it_is_optional),
          CASE(keys_of_a_rule_that_exclude_each_other_do_not_load), CASE(lua_is_version_5_1),
          CASE(a_backslash_before_an_ordinary_character_is_dropped),
          CASE(a_number_becomes_text_with_all_its_digits),
          CASE(joining_text_is_otherwise_as_in_lua),
          CASE(one_expression_joins_as_many_values_as_the_manual_says),
          CASE(keys_come_in_sorted_order), CASE(a_script_has_four_libraries_and_no_way_out),
          CASE(a_script_sees_outputs_the_body_and_headers_and_can_print),
          CASE(a_script_must_return_a_table_of_names),
          CASE(a_table_comes_back_as_a_list_only_if_its_keys_are_1_to_n),
          CASE(memory_and_depth_are_limited_whatever_a_script_catches),
          CASE(time_is_limited_whatever_a_script_catches))
