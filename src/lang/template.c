/* template.c: checks and compiles a template. template_render.c builds its requests. */
#include "lang/extract.h"
#include "lang/template_request.h"
#include "lang/transform.h"

static bool is_given(const Value *value) {
    return !value_is_unset(value);
}

static bool has_text(const char *text) {
    return text && *text;
}

static bool has_content(const Value *value) {
    return is_given(value) && !value_is_text(value, "");
}

static void check_protocol_keys(const Template *template, Error *error) {
    const struct {
        const char *name;
        Protocol protocol;
        bool given, required;
        const Value *value;
    } keys[] = {
        {"method", PROTOCOL_HTTP, has_text(template->method), true, NULL},
        {"path", PROTOCOL_HTTP, has_content(template->path), true, template->path},
        {"headers", PROTOCOL_HTTP, !value_is_empty(template->headers), false, template->headers},
        {"body", PROTOCOL_HTTP, has_content(template->body), false, template->body},
        {"form", PROTOCOL_HTTP, is_given(template->form), false, template->form},
        {"multipart", PROTOCOL_HTTP, is_given(template->multipart), false, template->multipart},
        {"rpc", PROTOCOL_GRPC, has_text(template->rpc), true, NULL},
        {"metadata", PROTOCOL_GRPC, !value_is_empty(template->metadata), false, template->metadata},
        {"message", PROTOCOL_GRPC, has_content(template->message), false, template->message},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        Location location = keys[i].value ? keys[i].value->location : template->location;
        bool applies = keys[i].protocol == template->protocol;
        if (applies && keys[i].required && !keys[i].given)
            error_set(error, location, "request.%s is required", keys[i].name);
        else if (!applies && keys[i].given)
            error_set(error, location, "request.%s is only for templates with protocol: %s",
                      keys[i].name, keys[i].protocol == PROTOCOL_GRPC ? "grpc" : "http");
    }
}

static void compile_headers(Arena *arena, const Value *mapping, const char *what,
                            CompiledRequest *request, Error *error) {
    if (is_given(mapping) && mapping->kind != VALUE_OBJECT)
        error_set(error, mapping->location, "%s must be a mapping, not %s", what,
                  value_describe(mapping));
    VALUE_EACH_MEMBER (member, mapping) {
        if (!http_is_token(member->key))
            error_set(error, member_location(member), "%s: %s is not a valid name", what,
                      string_quote(error->arena, member->key));
        const char *key = text_format(arena, "%s.%s", what, string_printable(arena, member->key));
        const Text *value = text_compile(arena, member->value, key, error);
        if (value)
            LIST_PUSH(arena, &request->headers, (TemplateHeader){member->key, value});
    }
}

static void check_form_content_type(const CompiledRequest *request, Error *error) {
    const char *needed = form_media_type(request->form);
    LIST_EACH (const TemplateHeader, header, &request->headers) {
        String written = header->value->source;
        if (string_is_fold(header->name, "Content-Type") &&
            !string_contains(written, STRING("{{")) &&
            !string_is_fold(media_type_essence(written), needed))
            error_set(error, header->value->location,
                      "Content-Type is %s, but a form is sent as %s",
                      string_quote(error->arena, written), needed);
    }
}

static void compile_http(Arena *arena, const Template *template, CompiledRequest *request,
                         Error *error) {
    if (has_text(template->method) && !http_is_token(string_of(template->method)))
        error_set(error, template->location,
                  "request.method %s is not a method; it is one word, without placeholders",
                  text_quote(error->arena, template->method));
    if (has_content(template->path))
        request->path = text_compile(arena, template->path, "request.path", error);
    compile_headers(arena, template->headers, "request.headers", request, error);

    if (has_content(template->body) + is_given(template->form) + is_given(template->multipart) > 1)
        error_set(error,
                  (is_given(template->form) ? template->form : template->multipart)->location,
                  "a request has only one of body, form and multipart");
    if (has_content(template->body))
        request->body = text_compile(arena, template->body, "request.body", error);
    if (is_given(template->form))
        request->form = form_compile(arena, template->form, error);
    else if (is_given(template->multipart))
        request->form =
            form_compile_multipart(arena, template->multipart, template->project_directory, error);
    if (request->form)
        check_form_content_type(request, error);
}

static void compile_grpc(Arena *arena, const Template *template, CompiledRequest *request,
                         Error *error) {
    String rpc = string_of(template->rpc), service, method;
    if (string_starts_with(rpc, STRING("/")))
        rpc = string_slice(rpc, 1, NOT_FOUND);
    if (has_text(template->rpc) && (!string_cut(rpc, '/', &service, &method) ||
                                    !http_is_token(service) || !http_is_token(method)))
        error_set(error, template->location, "request.rpc %s is not of the form pkg.Service/Method",
                  text_quote(error->arena, template->rpc));
    compile_headers(arena, template->metadata, "request.metadata", request, error);
    const Value *message =
        has_content(template->message) ? template->message : value_text(arena, "{}");
    request->body = text_compile(arena, message, "request.message", error);
}

bool template_compile(Arena *arena, Template *template, Error *error) {
    size_t errors = error->error_count;
    CompiledRequest *request = ARENA_NEW(arena, CompiledRequest);
    check_protocol_keys(template, error);
    if (template->protocol == PROTOCOL_GRPC)
        compile_grpc(arena, template, request, error);
    else
        compile_http(arena, template, request, error);
    LIST_EACH (ExtractRule, rule, &template->extract)
        extract_rule_compile(arena, rule, error);
    if (!has_content(template->transform))
        template->transform = NULL;
    else
        transform_check(template->transform, error);
    if (error->error_count > errors)
        return false;
    template->request = request;
    return true;
}

const ExtractRule *template_rule(const Template *template, const char *output) {
    LIST_EACH (const ExtractRule, rule, &template->extract)
        if (text_equal(rule->name, output))
            return rule;
    return NULL;
}
