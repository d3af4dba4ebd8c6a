#include "lang/template_request.h"

#include "data/json.h"
#include "lang/layout.h"

#define CONTENT_TYPE STRING("Content-Type")

TextMode template_body_mode(const Template *template, const Header *content_type) {
    if (template->protocol == PROTOCOL_GRPC)
        return TEXT_JSON;
    if (content_type && string_contains_fold(content_type->value, STRING("json")))
        return TEXT_JSON;
    if (content_type)
        return string_contains_fold(content_type->value, STRING("x-www-form-urlencoded"))
                   ? TEXT_FORM
                   : TEXT_PLAIN;
    String source = string_trim(template->request->body->source);
    return string_starts_with(source, STRING("{")) || string_starts_with(source, STRING("["))
               ? TEXT_JSON
               : TEXT_PLAIN;
}

static void render_header(Rendering *rendering, const TemplateHeader *header, Headers *headers) {
    const Tag *sole = text_sole_input(header->value);
    if (sole && value_is_empty(value_lookup(rendering->inputs, sole->text)))
        return;
    String value = text_render(rendering, header->value, TEXT_PLAIN);
    if (!header->value->has_conditional || string_trim(value).length > 0)
        headers_set(rendering->arena, headers, header->name, value);
}

static Headers merge_headers(Rendering *rendering, const CompiledRequest *compiled,
                             OuterHeaders outer) {
    Arena *arena = rendering->arena;
    Headers headers = {0};
    if (outer.weaker)
        headers_merge(arena, &headers, outer.weaker);
    if (compiled->form)
        headers_set(arena, &headers, CONTENT_TYPE, string_of(form_media_type(compiled->form)));
    LIST_EACH (const TemplateHeader, header, &compiled->headers)
        render_header(rendering, header, &headers);
    if (outer.stronger)
        headers_merge(arena, &headers, outer.stronger);
    return headers;
}

static void render_form(Rendering *rendering, const Form *form, Request *request) {
    String content_type;
    request->body = form_render(rendering, form, &content_type);
    const Header *merged = headers_find(&request->headers, CONTENT_TYPE);
    if (!string_is_fold(media_type_essence(merged->value), form_media_type(form)))
        rendering_fail(rendering, "a header sets Content-Type to %s, but the form is sent as %s",
                       string_quote(rendering->arena, merged->value), form_media_type(form));
    else if (form->is_multipart)
        headers_set(rendering->arena, &request->headers, CONTENT_TYPE, content_type);
}

static Request *render(Rendering rendering, const Template *template, OuterHeaders outer) {
    Arena *arena = rendering.arena;
    const CompiledRequest *compiled = template->request;
    Request *request = ARENA_NEW(arena, Request);
    request->protocol = template->protocol;
    if (template->protocol == PROTOCOL_GRPC) {
        request->method = "GRPC";
        request->target = string_of(template->rpc + (template->rpc[0] == '/'));
    } else {
        request->method = template->method;
        request->target = text_render(&rendering, compiled->path, TEXT_URL);
    }
    request->headers = merge_headers(&rendering, compiled, outer);
    if (template->protocol == PROTOCOL_GRPC)
        LIST_EACH (Header, header, &request->headers)
            header->name = string_lower(arena, header->name);

    if (compiled->form) {
        render_form(&rendering, compiled->form, request);
    } else if (compiled->body) {
        TextMode mode = template_body_mode(template, headers_find(&request->headers, CONTENT_TYPE));
        String body = text_render(&rendering, compiled->body, mode);
        request->body = mode == TEXT_FORM ? string_trim(body) : body;
    }
    return rendering_finish(&rendering) ? request : NULL;
}

Request *template_render(Arena *arena, const Template *template, const Value *inputs,
                         OuterHeaders outer, Error *error) {
    return render((Rendering){.arena = arena, .inputs = inputs, .error = error}, template, outer);
}

Request *template_render_mistyped(Arena *arena, const Template *template, const Value *inputs,
                                  const char *input, OuterHeaders outer, Error *error) {
    String written = value_as_string(value_get(inputs, input));
    const Value *text =
        string_starts_with(written, STRING("\"")) ? json_parse(arena, written, NULL) : NULL;
    if (!text || !layout_input_use(template_layout(arena, template, outer), input).bare)
        return template_render(arena, template, inputs, outer, error);
    Value *unquoted = value_copy_shallow(arena, inputs);
    value_set(arena, unquoted, string_of(input), text);
    return render(
        (Rendering){.arena = arena, .inputs = unquoted, .error = error, .always_string = text},
        template, outer);
}
