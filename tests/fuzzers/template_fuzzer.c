/* A template's path, its body, its inputs, and a mapping with any of headers, form and multipart.
 */
#include "fuzzer.h"
#include "lang/layout.h"

static Request *render(Arena *arena, Template *template, const Value *inputs) {
    Error error = {.arena = arena};
    Request *request = NULL;
    if (template_compile(arena, template, &error)) {
        const Layout *layout = template_layout(arena, template, (OuterHeaders){0});
        LIST_EACH (const LayoutSlot, slot, &layout->slots)
            REQUIRE(layout_input_use(layout, slot->input).used);
        request = template_render(arena, template, inputs, (OuterHeaders){0}, &error);
    }
    require_explained(request, &error);
    return request;
}

/* Whatever a value holds, it stays inside its path segment, query parameter or JSON string. */
static void check_escaping(Arena *arena, String text) {
    Template template = {.adapter = "escaping",
                         .method = "POST",
                         .path = value_text(arena, "/{{x}}?q={{x}}"),
                         .body = value_text(arena, "[\"{{x}}\"]")};
    Value *inputs = value_object(arena);
    value_add(arena, inputs, "x", value_string(arena, text));
    const Request *request = render(arena, &template, inputs);
    REQUIRE(request);
    const Value *sent = json_parse(arena, request->body, NULL);
    REQUIRE(value_count(sent) == 1 && string_equal(value_as_string(value_at(sent, 0)), text));

    String path, query;
    REQUIRE(string_cut(request->target, '?', &path, &query));
    REQUIRE(string_find_last_byte(path, '/') == 0 && string_find_last_byte(query, '=') == 1);
    REQUIRE(!string_contains(query, STRING("&")) && !string_contains(request->target, STRING("#")));
}

void fuzz(Arena *arena, String input) {
    String path = next_part(arena, &input);
    String body = next_part(arena, &input);
    const Value *inputs = json_parse(arena, next_part(arena, &input), NULL);
    const Value *more = next_document(arena, &input);
    Template template = {.adapter = "fuzzed",
                         .method = "POST",
                         .path = value_string(arena, path),
                         .body = body.length ? value_string(arena, body) : NULL,
                         .headers = value_get(more, "headers"),
                         .form = value_get(more, "form"),
                         .multipart = value_get(more, "multipart")};
    render(arena, &template, value_is(inputs, VALUE_OBJECT) ? inputs : value_object(arena));
    check_escaping(arena, body);
}
