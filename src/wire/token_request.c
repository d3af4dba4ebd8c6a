#include "wire/token_request.h"

#include "base/encoding.h"
#include "base/excerpt.h"
#include "base/utf8.h"
#include "data/json.h"
#include "data/number.h"
#include "model/credential_names.h"
#include "model/secrets.h"

#define SHOWN_OF_SECRET 8
#define SHOWN_OF_REFUSAL 300
#define SEARCHED_OF_REFUSAL 16384
#define LONGEST_LIFETIME_SECONDS 1e9

static const struct {
    const char *field, *credential;
} form_credentials[] = {
    {"username", "username"},
    {"password", "password"},
    {"client_id", "clientId"},
    {"client_secret", "clientSecret"},
};

/* Form fields, unlike headers, are told apart by case. */
static void set_field(Arena *arena, Headers *fields, Header field) {
    LIST_EACH (Header, existing, fields) {
        if (string_equal(existing->name, field.name)) {
            existing->value = field.value;
            return;
        }
    }
    LIST_PUSH(arena, fields, field);
}

bool token_request_build(Arena *arena, const Auth *auth, TokenRequest *request, Error *error) {
    Headers fields = {0};
    const char *grant = auth->grant_type && *auth->grant_type ? auth->grant_type : "password";
    set_field(arena, &fields, (Header){STRING("grant_type"), string_of(grant)});
    for (size_t i = 0; i < COUNT_OF(form_credentials); i++) {
        const SecretReference *reference = auth_credential(auth, form_credentials[i].credential);
        const char *value = reference ? secret_read(reference, error) : "";
        if (!value)
            return false;
        set_field(arena, &fields, (Header){string_of(form_credentials[i].field), string_of(value)});
    }
    LIST_EACH (const Header, extra, &auth->extra_params)
        set_field(arena, &fields, *extra);

    Buffer form = {.arena = arena};
    LIST_EACH (const Header, field, &fields) {
        buffer_add_repeated(&form, '&', form.length > 0);
        percent_encode(&form, field->name, PERCENT_QUERY);
        buffer_add_byte(&form, '=');
        percent_encode(&form, field->value, PERCENT_QUERY);
    }
    *request = (TokenRequest){auth, fields, buffer_string(&form)};
    return true;
}

/* Enough to tell two secrets apart: at most 8 characters, and at most half. */
static const char *masked(Arena *arena, String secret) {
    size_t shown = utf8_length(secret) / 2, end = 0;
    for (size_t i = 0; i < shown && i < SHOWN_OF_SECRET; i++)
        utf8_next(secret, &end);
    if (secret.length == 0)
        return "(empty)";
    return text_format(arena, "%s...", string_printable(arena, string_slice(secret, 0, end)));
}

static void log_line(Arena *arena, const CredentialHooks *hooks, const char *text) {
    if (hooks->on_log)
        hooks->on_log(hooks->state, text_format(arena, "[auth] %s", text));
}

static void log_request(Arena *arena, const CredentialHooks *hooks, const TokenRequest *request) {
    log_line(arena, hooks,
             text_format(arena, "POST %s",
                         string_printable(arena, string_of(request->auth->token_url))));
    LIST_EACH (const Header, field, &request->fields) {
        const char *value = name_may_be_credential(field->name)
                                ? masked(arena, field->value)
                                : string_printable(arena, field->value);
        log_line(arena, hooks,
                 text_format(arena, "  %s = %s", string_printable(arena, field->name), value));
    }
}

static void hide_in_body(void *state, String value) {
    Buffer *body = state;
    String rest = string_replace(body->arena, buffer_string(body), value, STRING("[REDACTED]"));
    body->length = 0;
    buffer_add(body, rest);
}

/* The start of a refusal's body. Servers echo what they were sent, secrets included. */
static const char *refusal_text(Arena *arena, const TokenRequest *request, String body) {
    LIST_EACH (const Header, field, &request->fields) {
        if (!name_may_be_credential(field->name) || field->value.length == 0)
            continue;
        Buffer encoded = {.arena = arena}, escaped = {.arena = arena};
        percent_encode(&encoded, field->value, PERCENT_QUERY);
        json_write_escaped(&escaped, field->value, JSON_COMPACT);
        String forms[] = {field->value, buffer_string(&encoded), buffer_string(&escaped)};
        /* A short secret may be part of any word, so it counts only as a whole JSON string. */
        const char *quote = field->value.length < SHOWN_OF_SECRET ? "\"" : "";
        for (size_t i = 0; i < COUNT_OF(forms); i++)
            body = string_replace(
                arena, body,
                string_format(arena, "%s%s%s", quote, string_to_text(arena, forms[i]), quote),
                string_format(arena, "%s[REDACTED]%s", quote, quote));
    }
    /* A reply that we cannot use may hold a good token all the same. */
    Buffer shown = {.arena = arena};
    body = string_slice(string_trim(body), 0, SEARCHED_OF_REFUSAL);
    buffer_add(&shown, body);
    secrets_find_in_text(body, hide_in_body, &shown);
    return string_printable(arena, excerpt_of(buffer_string(&shown), SHOWN_OF_REFUSAL));
}

static Duration lifetime_of(const Value *expires_in) {
    String text = value_is(expires_in, VALUE_NUMBER) ? expires_in->text
                                                     : string_trim(value_as_string(expires_in));
    double seconds = number_is_valid(text) ? number_to_double(text) : 0;
    if (seconds < 0)
        return 1;
    return seconds > LONGEST_LIFETIME_SECONDS ? 0 : (Duration)(seconds * (double)SECOND);
}

/* Returns what is wrong with the reply, or NULL. */
static const char *read_grant(Arena *arena, const TokenRequest *request, const Response *response,
                              Grant *grant) {
    if (response->status / 100 != 2) {
        const char *body = refusal_text(arena, request, response->body);
        return text_format(arena, "status %d%s%s", response->status, *body ? ": " : "", body);
    }
    const Value *reply = json_parse(arena, response->body, NULL);
    if (!reply)
        return "the reply is not JSON";
    *grant = (Grant){value_as_string(value_get(reply, "access_token")),
                     lifetime_of(value_get(reply, "expires_in"))};
    if (grant->access_token.length == 0)
        return "the reply has no access_token";
    if (!wire_header_is_valid(PROTOCOL_HTTP, STRING("Authorization"), grant->access_token))
        return "the access_token holds a control character";
    return NULL;
}

/* The token URL as a base and a target, so that its path and query go out as written. */
static Request http_request(Arena *arena, const TokenRequest *token) {
    String url = string_of(token->auth->token_url);
    size_t scheme_end = string_find(url, STRING("//"), 0);
    size_t path = scheme_end == NOT_FOUND ? NOT_FOUND : string_find_byte(url, '/', scheme_end + 2);
    Request request = {.method = "POST",
                       .base_url = string_slice(url, 0, path),
                       .target = string_slice(url, path, NOT_FOUND),
                       .body = token->form};
    headers_set(arena, &request.headers, STRING("Content-Type"),
                STRING("application/x-www-form-urlencoded"));
    headers_set(arena, &request.headers, STRING("Accept"), STRING("application/json"));
    return request;
}

bool token_request_send(Arena *arena, Client *client, const TokenRequest *request,
                        int tolerated_interrupts, const CredentialHooks *hooks, Grant *grant,
                        Error *error) {
    log_request(arena, hooks, request);
    Request post = http_request(arena, request);
    /* Sent as a case is, so that no redirect can carry the secrets in its body to another host. */
    SendOptions options = {
        .purpose = SEND_CASE, .tolerated_interrupts = tolerated_interrupts, .unpaced = true};
    Exchange exchange = client_send(arena, client, &post, &options);
    const char *problem =
        exchange.response ? read_grant(arena, request, exchange.response, grant) : exchange.reason;
    if (problem) {
        log_line(arena, hooks, text_format(arena, "failed: %s", problem));
        return error_fail(error, "OAuth2 token request to %s failed: %s",
                          string_printable(arena, string_of(request->auth->token_url)), problem);
    }
    log_line(arena, hooks,
             text_format(arena, "status %d, access_token = %s, %s", exchange.response->status,
                         masked(arena, grant->access_token),
                         grant->lifetime ? text_format(arena, "expires in %llds",
                                                       (long long)(grant->lifetime / SECOND))
                                         : "no expiry"));
    return true;
}
