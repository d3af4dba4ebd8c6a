#include "wire/auth/token_request.h"

#include "base/encoding.h"
#include "names/credential_names.h"
#include "wire/auth/lifetime.h"

/* RFC 6749, 2.3.1: every server takes Basic, with both parts form-encoded. The form comes first
 * because AAT's projects rely on it, and some servers do not decode Basic's parts. */
enum { CLIENT_IN_FORM, CLIENT_IN_BASIC, CLIENT_IN_RAW_BASIC, CLIENT_STYLES };

static const struct {
    const char *field, *credential;
} form_credentials[] = {
    {"username", "username"},
    {"password", "password"},
    {"client_id", "clientId"},
    {"client_secret", "clientSecret"},
};

/* Form fields, unlike headers, are told apart by case. */
static Header *find_field(const Headers *fields, String name) {
    LIST_EACH (Header, field, fields)
        if (string_equal(field->name, name))
            return field;
    return NULL;
}

static bool read_fields(const GrantCall *call, Headers *fields) {
    Arena *arena = call->arena;
    const Auth *auth = call->identity->auth;
    const char *grant = auth->grant_type && *auth->grant_type ? auth->grant_type : "password";
    LIST_PUSH(arena, fields, (Header){STRING("grant_type"), string_of(grant)});
    for (size_t i = 0; i < COUNT_OF(form_credentials); i++) {
        const SecretReference *reference = auth_credential(auth, form_credentials[i].credential);
        const char *value = reference ? secret_read(reference, call->error) : "";
        if (!value)
            return false;
        LIST_PUSH(arena, fields, (Header){string_of(form_credentials[i].field), string_of(value)});
    }
    LIST_EACH (const Header, extra, &auth->extra_params) {
        Header *known = find_field(fields, extra->name);
        if (known)
            known->value = extra->value;
        else
            LIST_PUSH(arena, fields, *extra);
    }
    return true;
}

static String form_encoded(Arena *arena, String text) {
    Buffer encoded = {.arena = arena};
    percent_encode(&encoded, text, PERCENT_QUERY);
    return buffer_string(&encoded);
}

/* Empty for CLIENT_IN_FORM. */
static String client_authorization(Arena *arena, const Headers *fields, size_t style) {
    String id = find_field(fields, STRING("client_id"))->value;
    String secret = find_field(fields, STRING("client_secret"))->value;
    if (style == CLIENT_IN_FORM || id.length == 0)
        return STRING("");
    return style == CLIENT_IN_BASIC
               ? basic_authorization(arena, form_encoded(arena, id), form_encoded(arena, secret))
               : basic_authorization(arena, id, secret);
}

static String write_form(const GrantCall *call, const Headers *fields, bool with_client) {
    Arena *arena = call->arena;
    Buffer form = {.arena = arena};
    LIST_EACH (const Header, field, fields) {
        bool is_left_out = field->value.length == 0 || string_is(field->name, "client_id") ||
                           string_is(field->name, "client_secret");
        if (is_left_out && !with_client)
            continue;
        buffer_add_repeated(&form, '&', form.length > 0);
        percent_encode(&form, field->name, PERCENT_QUERY);
        buffer_add_byte(&form, '=');
        percent_encode(&form, field->value, PERCENT_QUERY);
        grant_log(call, "  %s = %s", string_printable(arena, field->name),
                  name_may_be_credential(field->name) ? grant_masked(arena, field->value)
                                                      : string_printable(arena, field->value));
    }
    return buffer_string(&form);
}

/* The token URL goes as a base and a target, so that its path and query go out as written. */
static Exchange post(const GrantCall *call, const Headers *fields, String authorization) {
    Arena *arena = call->arena;
    String url = string_of(call->identity->auth->token_url);
    size_t scheme_end = string_find(url, STRING("//"), 0);
    size_t path = scheme_end == NOT_FOUND ? NOT_FOUND : string_find_byte(url, '/', scheme_end + 2);
    grant_log(call, "POST %s%s", string_printable(arena, url),
              authorization.length > 0 ? ", with the client in HTTP Basic" : "");
    Request request = {.method = "POST",
                       .base_url = string_slice(url, 0, path),
                       .target = string_slice(url, path, NOT_FOUND),
                       .body = write_form(call, fields, authorization.length == 0)};
    headers_set(arena, &request.headers, STRING("Content-Type"),
                STRING("application/x-www-form-urlencoded"));
    headers_set(arena, &request.headers, STRING("Accept"), STRING("application/json"));
    if (authorization.length > 0) {
        secrets_add_credential(call->hooks->secrets, SECRET_GIVEN, authorization);
        headers_set(arena, &request.headers, STRING("Authorization"), authorization);
    }
    return grant_send(call, &request, 0);
}

/* Returns what is wrong with the reply, or NULL. */
static const char *read_grant(const GrantCall *call, const Response *response, Grant *grant) {
    Arena *arena = call->arena;
    const Value *reply = response_json(arena, response);
    String token = value_as_string(value_get(reply, "access_token"));
    grant->was_refused = grant_status_refuses(response->status);
    if (response->status / 100 != 2 || (token.length == 0 && value_get(reply, "error")))
        return grant_describe(call, response);
    if (!reply)
        return "the reply is not JSON";
    if (token.length == 0)
        return "the reply has no access_token";
    if (!wire_header_is_valid(PROTOCOL_HTTP, STRING("Authorization"), token))
        return "the access_token holds a control character";
    secrets_add(call->hooks->secrets, SECRET_IN_USE, token);
    double now = lifetime_server_time(arena, response, clock_now());
    *grant =
        (Grant){.token = token,
                .lifetime = lifetime_shorter(lifetime_of_seconds(value_get(reply, "expires_in")),
                                             lifetime_of_token(arena, token, now))};
    return NULL;
}

/* RFC 6749, 5.2. The other errors come after the client is known, and to repeat a wrong password
 * would bring a lockout nearer. */
static bool may_refuse_client(Arena *arena, const Response *response) {
    static const char *const later[] = {"invalid_grant", "invalid_scope", "unsupported_grant_type"};
    const Value *error = value_get(response_json(arena, response), "error");
    for (size_t i = 0; i < COUNT_OF(later); i++)
        if (value_is_text(error, later[i]))
            return false;
    int status = response->status;
    return status == 400 || status == 401 || status == 403 || (status == 200 && error);
}

bool token_request_send(const GrantCall *call, size_t *client_style, Grant *grant) {
    Arena *arena = call->arena;
    Headers fields = {0};
    if (!read_fields(call, &fields))
        return false;
    NameList problems = {0};
    String tried = {0};
    for (size_t style = *client_style; style < CLIENT_STYLES; style++) {
        String authorization = client_authorization(arena, &fields, style);
        if (problems.count > 0 && string_equal(authorization, tried))
            break;
        tried = authorization;
        Exchange exchange = post(call, &fields, authorization);
        const Response *response = exchange.response;
        grant->was_refused = false;
        const char *problem = response ? read_grant(call, response, grant) : exchange.reason;
        if (!problem) {
            *client_style = style;
            grant_log_success(call, text_format(arena, "status %d, access_token", response->status),
                              grant);
            return true;
        }
        grant_log(call, "failed: %s", problem);
        names_add_unique(arena, &problems, problem);
        if (!response || !may_refuse_client(arena, response))
            break;
    }
    return error_fail(call->error, "OAuth2 token request to %s failed: %s",
                      text_printable(arena, call->identity->auth->token_url),
                      names_join(arena, &problems, "; and with HTTP Basic, "));
}
