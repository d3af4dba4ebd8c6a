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

RUN_TESTS(CASE(a_patch_changes_its_own_place_and_no_other_byte),
          CASE(a_form_patch_serves_both_encodings))
