#include "flow/request.h"

#include "base/encoding.h"

#define WRONG_SECRET "aat-fuzz-wrong-credential"

const Auth *request_auth(const StepContext *context) {
    if (context->options->auth == CASE_AUTH_OTHER)
        return context->flow->instance->project->environment->other_auth;
    return context->route->auth;
}

static bool spec_names_header(const Node *node, String name) {
    const OpenApiOperation *operation = node_operation(node);
    for (size_t i = 0; operation && i < operation->security.count; i++)
        LIST_EACH (const OpenApiScheme, scheme, &operation->security.items[i])
            if (scheme->location == PARAMETER_IN_HEADER && string_is_fold(name, scheme->parameter))
                return true;
    return false;
}

/* Credentials also arrive as plain headers of an environment or a template. */
static bool is_credential(const StepContext *context, String name) {
    static const char *const usual[] = {"Authorization", "X-API-Key", "X-Auth-Token", "Cookie"};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (string_is_fold(name, usual[i]))
            return true;
    return string_is_fold(name, auth_header_name(context->route->auth)) ||
           spec_names_header(context->step->node, name);
}

/* Keeps the form of the header, so that the server has to look at the secret to refuse it. */
static String wrong_credential(Arena *arena, const Header *header) {
    String scheme, secret;
    if (string_is_fold(header->name, "Cookie")) {
        Buffer out = {.arena = arena};
        for (String rest = header->value, cookie; string_next_piece(&rest, ';', &cookie);) {
            string_cut(string_trim(cookie), '=', &scheme, &secret);
            buffer_add_text(&out, out.length > 0 ? "; " : "");
            buffer_add(&out, scheme);
            buffer_add_text(&out, "=" WRONG_SECRET);
        }
        return buffer_string(&out);
    }
    if (!string_cut(header->value, ' ', &scheme, &secret))
        return STRING(WRONG_SECRET);
    secret = string_is_fold(scheme, "Basic")
                 ? base64_encode(arena, STRING("aat-fuzz:" WRONG_SECRET))
                 : STRING(WRONG_SECRET);
    return string_concat(arena, string_slice(header->value, 0, scheme.length + 1), secret);
}

static void replace_credentials(const StepContext *context, Request *request, Header other) {
    Arena *arena = context->arena;
    Headers kept = {0};
    LIST_EACH (const Header, header, &request->headers) {
        if (!is_credential(context, header->name))
            LIST_PUSH(arena, &kept, *header);
        else if (context->options->auth == CASE_AUTH_WRONG)
            LIST_PUSH(arena, &kept, (Header){header->name, wrong_credential(arena, header)});
    }
    if (context->options->auth == CASE_AUTH_OTHER && other.name.length > 0) {
        if (request->protocol == PROTOCOL_GRPC)
            other.name = string_lower(arena, other.name);
        headers_set(arena, &kept, other.name, other.value);
    }
    request->headers = kept;
}

static void apply_route(const StepContext *context, Request *request, Attempt *attempt) {
    const Route *route = context->route;
    Request original = *request;
    original.base_url = route->original_base_url;
    request->base_url = route->base_url;
    request->target = route_rewrite_target(context->arena, route, request->target);
    if (!route->is_rerouted || original.base_url.length == 0)
        return;
    String url = request_url(context->arena, &original);
    if (!string_equal(url, request_url(context->arena, request)))
        attempt->original_url = url;
}

static bool forces_number_or_boolean(const StepContext *context) {
    const char *name = context->options->forced_input;
    const Input *input = name ? node_input(context->step->node, name) : NULL;
    return input && (input->type->kind == TYPE_INTEGER || input->type->kind == TYPE_FLOAT ||
                     input->type->kind == TYPE_MONEY || input->type->kind == TYPE_BOOLEAN);
}

bool request_build(const StepContext *context, const Value *inputs, Header credential,
                   Attempt *attempt, Error *error) {
    Arena *arena = context->arena;
    const Route *route = context->route;
    const Node *node = context->step->node;
    const StepOptions *options = context->options;
    if (!node->template)
        return error_fail(error, "no template has the adapter %s",
                          text_quote(arena, node->adapter));
    if (!route_check(route, node->name, node->template->protocol, error))
        return false;

    Headers stronger = headers_copy(arena, &route->stronger);
    if (credential.name.length > 0 && options->auth != CASE_AUTH_OTHER)
        headers_set(arena, &stronger, credential.name, credential.value);
    OuterHeaders outer = {.weaker = &route->weaker, .stronger = &stronger};
    Request *request = forces_number_or_boolean(context)
                           ? template_render_mistyped(arena, node->template, inputs,
                                                      options->forced_input, outer, error)
                           : template_render(arena, node->template, inputs, outer, error);
    if (!request)
        return false;
    if (context->step->raw_body.length > 0)
        request->body = context->step->raw_body;
    apply_route(context, request, attempt);
    if (options->auth != CASE_AUTH_OWN)
        replace_credentials(context, request, credential);
    if (options->patches && !patches_apply(arena, options->patches, request, error))
        return false;
    attempt->request = request;
    return true;
}
