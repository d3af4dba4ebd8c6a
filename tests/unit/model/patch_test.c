#include "unit.h"

#include "model/patch.h"

/* The target, the Cookie header and the body after the patches; or the error. */
static const char *patched(Arena *arena, const char *type, const char *body, const char *written) {
    Request request = {.target = STRING("/bins/7/size?a=1&b%5B%5D=x+y&a=2"),
                       .body = string_of(body)};
    headers_set(arena, &request.headers, STRING("Content-Type"), string_of(type));
    headers_set(arena, &request.headers, STRING("Cookie"), STRING("s=1; t=2"));
    Error error = {.arena = arena};
    Patches patches = {0};
    if (!patches_decode(arena, unit_value(arena, text_format(arena, "[{%s}]", written)), &patches,
                        &error) ||
        !patches_apply(arena, &patches, &request, &error))
        return error_message(arena, &error);
    return text_format(
        arena, "%s | %s | %s.", string_to_text(arena, request.target),
        string_to_text(arena, headers_find(&request.headers, STRING("cookie"))->value),
        string_to_text(arena, request.body));
}

TEST(a_patch_changes_its_own_place_and_no_other_byte) {
    static const char *const rows[][2] = {
        {"where: query, path: a, op: remove", "/size?b%5B%5D=x+y |"},
        {"where: query, path: a, op: set, value: 'p&q'", "?a=p%26q&b%5B%5D=x+y |"},
        {"where: query, path: a, op: add, value: '%zz', verbatim: true", "&a=2&a=%zz |"},
        {"where: query, path: c, op: remove", "the request has no query field \"c\""},
        {"where: path, path: -2, op: set, value: a/b", "/bins/a%2Fb/size?a=1&"},
        {"where: path, path: 3, op: set, value: x", "the path has no segment"},
        {"where: cookie, path: s, op: remove", "| t=2 |"},
        {"where: body, path: 'k\\.1.0', op: remove", "| {\"n\": 1.50,  \"k.1\": [2]}."},
        {"where: body, path: n, op: set", "| {\"n\": null,  \"k.1\": [1, 2]}."},
        {"where: raw, op: cut, value: 4", "\"k.1\": [1,."},
        {"where: form, path: n, op: set, value: 1", "the body is not a form"},
        {"where: query, path: a, op: cut", "only a raw patch can"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_text_contains(
            patched(arena, "application/json", "{\"n\": 1.50,  \"k.1\": [1, 2]}", rows[i][0]),
            rows[i][1]);
}

TEST(a_form_patch_serves_both_encodings) {
    const char *patch = "where: form, path: a, op: set, value: x y";
    assert_text_contains(patched(arena, "application/x-www-form-urlencoded", "a=1&b=%41", patch),
                         "| a=x+y&b=%41.");
    assert_text_contains(
        patched(
            arena, "multipart/form-data; boundary=B",
            "--B\r\nContent-Disposition: form-data; name=\"a\"; filename=\"f\"\r\n\r\n1\r\n--B--",
            patch),
        "; filename=\"f\"\r\n\r\nx y\r\n--B--.");
}

TEST(an_xml_patch_rewrites_only_what_it_names) {
    static const char *const rows[][2] = {
        {"path: a.1, op: set, value: '<'", "<r n='1'> <a/> <a k=\"v\">&lt;</a> <b/></r>"},
        {"path: a, op: remove", "<r n='1'>   <b/></r>"},
        {"path: a, op: add, value: <z/>, verbatim: true", "x</a><z/> <b/></r>"},
        {"path: b.c, op: set, value: 1", "<b><c>1</c></b></r>"},
        {"path: '@n', op: set, value: '\"'", "<r n=\"&quot;\"> <a/> <a k='v'>"},
        {"path: a.1.@k, op: remove", "<a/> <a>x</a>"},
        {"path: c.d, op: set, value: 1", "the request has no xml field \"c.d\""},
        {"path: a.2, op: remove", "the request has no xml field"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_text_contains(patched(arena, "text/xml", "<r n='1'> <a/> <a k='v'>x</a> <b/></r>",
                                     text_format(arena, "where: xml, %s", rows[i][0])),
                             rows[i][1]);
    assert_text_contains(patched(arena, "text/xml", "<r>", "where: xml, path: a, op: remove"),
                         "the body is not XML");
}

TEST(a_filename_patch_renames_a_file_or_adds_one) {
    static const char *const rows[][2] = {
        {"path: a, op: set, value: 'q\"'", "filename=\"q%22\"\r\nContent-Type: t/t\r\n\r\n1\r\n"},
        {"path: a, op: set, value: ''", "filename=\"\"\r\n"},
        {"path: b, op: set, value: n.csv", "\"n.csv\"\r\nContent-Type: text/csv\r\n\r\nname,value"},
        {"path: a, op: remove", "a filename patch can only"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_text_contains(patched(arena, "multipart/form-data; boundary=B",
                                     "--B\r\nContent-Disposition: form-data; name=a; filename=f\r\n"
                                     "Content-Type: t/t\r\n\r\n1\r\n--B--",
                                     text_format(arena, "where: filename, %s", rows[i][0])),
                             rows[i][1]);
}

RUN_TESTS(CASE(an_xml_patch_rewrites_only_what_it_names),
          CASE(a_filename_patch_renames_a_file_or_adds_one),
          CASE(a_patch_changes_its_own_place_and_no_other_byte),
          CASE(a_form_patch_serves_both_encodings))
