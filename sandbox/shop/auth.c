/* auth.c: OAuth2 tokens for the shop, and the API key of payments. */
#include <inttypes.h>

#include "base/encoding.h"
#include "base/random.h"
#include "shop/operations.h"

#define TOKEN_PREFIX "shop-"
#define TOKEN_LIFETIME HOUR
#define REQUESTS_PER_MINUTE 600

/* The session's number, so that finding it is a look-up, then a part that the seed decides. */
static const char *format_token(Call *call, uint64_t number) {
    Random random = random_derive(call->shop->settings.seed, STRING("token"), number);
    return text_format(call->arena, TOKEN_PREFIX "%" PRIu64 "-%016" PRIx64, number,
                       random_next(&random));
}

/* What follows the scheme in the Authorization header; empty under another scheme. */
static String credential(const Call *call, const char *scheme) {
    String given, rest;
    bool matches = string_cut(call->request->authorization, ' ', &given, &rest) &&
                   string_is_fold(given, scheme);
    return matches ? string_trim(rest) : STRING("");
}

static String form_field(Call *call, const char *name) {
    String rest = call->request->body, pair, key, value;
    while (string_next_piece(&rest, '&', &pair))
        if (string_cut(pair, '=', &key, &value) && string_is(key, name))
            return percent_decode(call->arena, value, true);
    return STRING("");
}

static bool client_is_known(Call *call) {
    String basic = credential(call, "Basic"), decoded;
    if (basic.length > 0)
        return base64_decode(call->arena, basic, &decoded) &&
               string_is(decoded, "aat-shop:aat-shop-secret");
    return string_is(form_field(call, "client_id"), "aat-shop") &&
           string_is(form_field(call, "client_secret"), "aat-shop-secret");
}

/* OAuth2 has an error format of its own. */
static bool refuse_grant(Call *call, unsigned status, const char *code) {
    Value *body = value_object(call->arena);
    value_add_text(call->arena, body, "error", code);
    call_reply(call, status, body);
    return false;
}

static bool check_grant(Call *call) {
    if (!client_is_known(call))
        return refuse_grant(call, 401, "invalid_client");
    String grant = form_field(call, "grant_type");
    if (string_is(grant, "client_credentials"))
        return true;
    if (!string_is(grant, "password"))
        return refuse_grant(call, 400, "unsupported_grant_type");
    return (string_is(form_field(call, "username"), "demo") &&
            string_is(form_field(call, "password"), "demo")) ||
           refuse_grant(call, 400, "invalid_grant");
}

void auth_issue_token(Call *call) {
    if (!check_grant(call))
        return;
    Session *session = store_allocate(sizeof *session);
    session->expires = clock_now() + TOKEN_LIFETIME;
    uint64_t number = table_add(&call->shop->sessions, session);

    Value *body = value_object(call->arena);
    value_add_text(call->arena, body, "access_token", format_token(call, number));
    value_add_text(call->arena, body, "token_type", "Bearer");
    value_add_integer(call->arena, body, "expires_in", TOKEN_LIFETIME / SECOND);
    call_add_header(call, "Cache-Control", "no-store");
    call_reply(call, 200, body);
}

static Session *find_session(Call *call, Instant now) {
    String token = credential(call, "Bearer");
    size_t start = strlen(TOKEN_PREFIX);
    uint64_t number;
    if (!string_to_uint64(string_slice(token, start, string_find_last_byte(token, '-')), &number) ||
        !string_is(token, format_token(call, number)))
        return NULL;
    Session *session = table_find(&call->shop->sessions, number);
    return session && now < session->expires ? session : NULL;
}

/* The limit is only announced, never enforced. */
static void count_request(Call *call, Instant now) {
    Session *session = call->session;
    if (now - session->window_start >= MINUTE) {
        session->window_start = now;
        session->window_requests = 0;
    }
    if (session->window_requests < REQUESTS_PER_MINUTE)
        session->window_requests++;
    int64_t seconds_left = (session->window_start + MINUTE - now + SECOND - 1) / SECOND;
    Arena *arena = call->arena;
    call_add_header(call, "RateLimit-Limit", text_format(arena, "%d", REQUESTS_PER_MINUTE));
    call_add_header(call, "RateLimit-Remaining",
                    text_format(arena, "%" PRId64, REQUESTS_PER_MINUTE - session->window_requests));
    call_add_header(call, "RateLimit-Reset", text_format(arena, "%" PRId64, seconds_left));
}

bool auth_check(Call *call) {
    bool no_auth = call->shop->settings.no_auth;
    if (call->request->service == SERVICE_PAYMENTS)
        return no_auth || string_is(call->request->api_key, "pay-demo-key") ||
               call_refuse(call, 401, "UNAUTHORIZED", "X-API-Key is missing or wrong");

    Instant now = clock_now();
    call->session = find_session(call, now);
    if (!call->session && no_auth)
        call->session = &call->shop->anonymous;
    if (!call->session) {
        call_add_header(call, "WWW-Authenticate", "Bearer");
        return call_refuse(call, 401, "UNAUTHORIZED", "get a bearer token from POST /oauth/token");
    }
    count_request(call, now);
    return true;
}
