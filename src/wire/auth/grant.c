#include "wire/auth/grant.h"

#include "base/encoding.h"
#include "base/excerpt.h"
#include "base/utf8.h"
#include "wire/auth/lifetime.h"

#define SHOWN_OF_SECRET 8
#define SHOWN_OF_REFUSAL 300
#define SEARCHED_OF_REFUSAL 16384

void grant_log(const GrantCall *call, const char *format, ...) {
    if (!call->hooks->on_log)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_format_list(call->arena, format, arguments);
    va_end(arguments);
    call->hooks->on_log(call->hooks->state, text_format(call->arena, "[auth] %s", text));
}

void grant_log_success(const GrantCall *call, const char *what, const Grant *grant) {
    Arena *arena = call->arena;
    if (grant->token.length > 0)
        grant_log(call, "%s = %s, %s", what, grant_masked(arena, grant->token),
                  grant->lifetime ? text_format(arena, "expires in %llds",
                                                (long long)(grant->lifetime / SECOND))
                                  : "no expiry");
    LIST_EACH (const Header, header, &grant->headers)
        grant_log(call, "  header %s = %s", string_printable(arena, header->name),
                  grant_masked(arena, header->value));
    LIST_EACH (const Cookie, cookie, &grant->cookies)
        grant_log(call, "  cookie %s = %s", string_printable(arena, cookie->name),
                  grant_masked(arena, cookie->value));
}

const char *grant_masked(Arena *arena, String secret) {
    size_t shown = utf8_length(secret) / 2, end = 0;
    for (size_t i = 0; i < shown && i < SHOWN_OF_SECRET; i++)
        utf8_next(secret, &end);
    if (secret.length == 0)
        return "(empty)";
    return text_format(arena, "%s...", string_printable(arena, string_slice(secret, 0, end)));
}

Exchange grant_send(const GrantCall *call, const Request *request, unsigned final_redirects) {
    SendOptions options = {.purpose = SEND_CASE,
                           .tolerated_interrupts = call->tolerated_interrupts,
                           .unpaced = true,
                           .final_redirects = final_redirects};
    return client_send(call->arena, call->client, request, &options);
}

static void hide_in_text(void *state, String value) {
    Buffer *text = state;
    String rest = string_replace(text->arena, buffer_string(text), value, STRING("[REDACTED]"));
    text->length = 0;
    buffer_add(text, rest);
}

const char *grant_describe(const GrantCall *call, const Response *response) {
    Arena *arena = call->arena;
    const Secrets *secrets = call->hooks->secrets;
    const Header *location = headers_find(&response->headers, STRING("Location"));
    bool redirects = location && response->status / 100 == 3;
    String text = redirects ? location->value : string_trim(response->body);
    text = secrets_hide_given(arena, secrets, excerpt_of(text, SEARCHED_OF_REFUSAL));
    /* An answer that we cannot use may hold a good token all the same. */
    Buffer shown = {.arena = arena};
    buffer_add(&shown, text);
    secrets_find_in_text(text, hide_in_text, &shown);
    text = excerpt_of(buffer_string(&shown), SHOWN_OF_REFUSAL);
    return text_format(arena, "status %d%s%s", response->status,
                       redirects         ? " to "
                       : text.length > 0 ? ": "
                                         : "",
                       string_printable(arena, text));
}

bool grant_status_refuses(int status) {
    return status < 500 && status != 408 && status != 429;
}

bool grant_read_cookie(Arena *arena, const CredentialHooks *hooks, String base_url,
                       const Response *response, const Header *header, Cookie *cookie) {
    if (!string_is_fold(header->name, "Set-Cookie") ||
        !cookie_parse(arena, header->value, lifetime_server_time(arena, response, clock_now()),
                      cookie))
        return false;
    cookie->arrived_at = clock_monotonic();
    /* Hiding the `en` of `lang=en` everywhere would hide too much. */
    if (!cookie->is_removed && (cookie->is_http_only || cookie->value.length >= SHOWN_OF_SECRET)) {
        secrets_add(hooks->secrets, SECRET_IN_USE, cookie->value);
        secrets_add(hooks->secrets, SECRET_IN_USE, percent_decode(arena, cookie->value, false));
    }
    Address origin;
    return address_parse(response->moved_to.length > 0 ? response->moved_to : base_url, &origin,
                         NO_LOCATION, NULL) &&
           cookie_bind(cookie, &origin);
}
