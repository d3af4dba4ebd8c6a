#include "flow/request.h"

#include "base/encoding.h"
#include "flow/secrets.h"
#include "lang/layout.h"
#include "model/query.h"
#include "names/credential_names.h"
#include "openapi/sensitive.h"
#include "wire/auth/login.h"

#define WRONG_SECRET "aat-fuzz-wrong-credential"

Identity request_identity(const StepContext *context) {
    if (context->options->auth == CASE_AUTH_OTHER)
        return environment_other_user(context->flow->instance->project->environment);
    return route_identity(context->route);
}

/* Credentials also arrive as plain headers of an environment or a template. A template's header of
 * a doubtful name, such as X-Project-Key, may as well choose a resource. */
static bool is_credential(const StepContext *context, String name) {
    const Route *route = context->route;
    bool is_given = headers_find(&route->weaker, name) || headers_find(&route->stronger, name);
    return (is_given ? header_name_is_credential(name) : name_is_credential(name)) ||
           string_is_fold(name, auth_header_name(route->auth)) ||
           operation_takes_credential_in(node_operation(context->step->node), PARAMETER_IN_HEADER,
                                         name);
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

static String query_with_other_credentials(const StepContext *context, String query) {
    const OpenApiOperation *operation = node_operation(context->step->node);
    Buffer out = {.arena = context->arena};
    QueryPairs pairs = query_pairs(context->arena, query);
    LIST_EACH (const QueryPair, pair, &pairs) {
        bool is_secret = name_may_be_credential(pair->name) ||
                         operation_takes_credential_in(operation, PARAMETER_IN_QUERY, pair->name);
        if (is_secret && context->options->auth != CASE_AUTH_WRONG)
            continue;
        buffer_add_repeated(&out, '&', out.length > 0);
        size_t end = is_secret ? string_find_byte(pair->written, '=', 0) : NOT_FOUND;
        buffer_add(&out, string_slice(pair->written, 0, end));
        buffer_add_text(&out, is_secret ? "=" WRONG_SECRET : "");
    }
    return buffer_string(&out);
}

static void replace_url_credentials(const StepContext *context, Request *request) {
    UrlParts url = url_parts(request->base_url);
    String query = query_with_other_credentials(context, url.query);
    Buffer base = {.arena = context->arena};
    buffer_add(&base, url.scheme);
    if (url.userinfo.length > 0 && context->options->auth == CASE_AUTH_WRONG)
        buffer_add_text(&base, "aat-fuzz:" WRONG_SECRET "@");
    buffer_add(&base, url.location);
    buffer_add_repeated(&base, '?', query.length > 0);
    buffer_add(&base, query);
    request->base_url = buffer_string(&base);
    request->fixed_query = query_with_other_credentials(context, request->fixed_query);
}

static void replace_query_key(const StepContext *context, Request *request) {
    const Auth *auth = context->route->auth;
    if (!auth || !auth->query_name)
        return;
    Header wrong = {string_of(auth->query_name), STRING(WRONG_SECRET)};
    request_remove_parameter(context->arena, request, wrong.name);
    if (context->options->auth == CASE_AUTH_WRONG)
        credential_apply(context->arena, &(Credential){.parameters = {.items = &wrong, .count = 1}},
                         request);
}

/* `credential` is the second user's for CASE_AUTH_OTHER, and otherwise the step's own. */
static void replace_credentials(const StepContext *context, Request *request,
                                const Credential *credential) {
    Arena *arena = context->arena;
    Headers kept = {0};
    LIST_EACH (const Header, header, &request->headers) {
        if (!is_credential(context, header->name) &&
            !headers_find(&credential->headers, header->name))
            LIST_PUSH(arena, &kept, *header);
        else if (context->options->auth == CASE_AUTH_WRONG)
            LIST_PUSH(arena, &kept, (Header){header->name, wrong_credential(arena, header)});
    }
    request->headers = kept;
    if (request->protocol == PROTOCOL_HTTP) {
        replace_url_credentials(context, request);
        replace_query_key(context, request);
    }
    if (context->options->auth == CASE_AUTH_OTHER)
        credential_apply(arena, credential, request);
}

/* The fixed query less the parameters of `own` that hold the input which a case forces. */
static String without_forced(const StepContext *context, String fixed, String own) {
    Arena *arena = context->arena;
    const Layout *layout = template_layout(arena, context->step->node->template, (OuterHeaders){0});
    LIST_EACH (const LayoutSlot, slot, &layout->slots)
        if (slot->place == PLACE_QUERY && slot->field &&
            text_equal(slot->input, context->options->forced_input) &&
            query_has(arena, own, slot->field->name))
            fixed = query_without(arena, fixed, slot->field->name);
    return fixed;
}

/* A parameter that the template sends too is the user's to set, unless a case is about it. */
static void add_fixed_query(const StepContext *context, Request *request) {
    Arena *arena = context->arena;
    const StepOptions *options = context->options;
    String fixed = context->route->query, path, query;
    if (fixed.length == 0 || request->protocol != PROTOCOL_HTTP)
        return;
    string_cut(request->target, '?', &path, &query);
    if (options->forced_input)
        fixed = without_forced(context, fixed, query);
    for (size_t i = 0; options->patches && i < options->patches->count; i++)
        if (options->patches->items[i].where == PATCH_QUERY)
            fixed = query_without(arena, fixed, options->patches->items[i].path);
    String own = query;
    QueryPairs stronger = query_pairs(arena, fixed);
    LIST_EACH (const QueryPair, pair, &stronger)
        own = query_without(arena, own, pair->name);
    if (own.length != query.length)
        request->target =
            own.length > 0
                ? string_concat(arena, string_slice(request->target, 0, path.length + 1), own)
                : path;
    request->fixed_query = fixed;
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

bool request_build(const StepContext *context, const Value *inputs, const Credential *credential,
                   Attempt *attempt, Error *error) {
    Arena *arena = context->arena;
    const Route *route = context->route;
    const Node *node = context->step->node;
    const StepOptions *options = context->options;
    secrets_note_inputs(context, inputs);
    if (!node->template)
        return error_fail(error, "no template has the adapter %s",
                          text_quote(arena, node->adapter));
    if (!route_check(route, node->name, node->template->protocol, error))
        return false;

    OuterHeaders outer = {.weaker = &route->weaker, .stronger = &route->stronger};
    Request *request = forces_number_or_boolean(context)
                           ? template_render_mistyped(arena, node->template, inputs,
                                                      options->forced_input, outer, error)
                           : template_render(arena, node->template, inputs, outer, error);
    if (!request)
        return false;
    if (context->step->raw_body.length > 0)
        request->body = context->step->raw_body;
    add_fixed_query(context, request);
    apply_route(context, request, attempt);
    if (options->auth != CASE_AUTH_OTHER)
        credential_apply(arena, credential, request);
    if (options->auth == CASE_AUTH_NO_CSRF)
        headers_remove(&request->headers, string_of(login_csrf_header(route->auth)));
    else if (options->auth != CASE_AUTH_OWN)
        replace_credentials(context, request, credential);
    if (options->patches && !patches_apply(arena, options->patches, request, error))
        return false;
    /* A length that was written for the template's body does not hold for another. */
    if (options->as_case || context->step->raw_body.length > 0)
        headers_remove(&request->headers, STRING("Content-Length"));
    attempt->request = request;
    return true;
}
