#include "wire/auth/login_request.h"

#include "base/encoding.h"
#include "wire/address.h"
#include "wire/auth/lifetime.h"

/* The cookies of a login form come with its redirect. */
#define LOGIN_ANSWERS (REDIRECT_BIT(301) | REDIRECT_BIT(302) | REDIRECT_BIT(303))

/* Laravel's status for a missing CSRF token. */
enum { PAGE_EXPIRED = 419 };

typedef struct {
    const GrantCall *call;
    const Login *login;
    Grant *grant;
    Request request;   /* as rendered */
    bool sets_session; /* the latest answer had a cookie that may be the session's */
    bool sets_csrf;    /* it had a CSRF token */
} LoginVisit;

bool login_cookie_may_be_session(const Login *login, const Cookie *cookie) {
    return !login->csrf.cookie || !string_is(cookie->name, login->csrf.cookie);
}

static const Cookie *csrf_cookie(const Login *login, const Cookies *cookies) {
    LIST_EACH (const Cookie, cookie, cookies)
        if (!login_cookie_may_be_session(login, cookie))
            return cookie;
    return NULL;
}

void login_add_csrf(Arena *arena, const Login *login, Credential *credential) {
    const Cookie *cookie = csrf_cookie(login, &credential->cookies);
    /* As a browser's script reads it. */
    if (cookie)
        headers_set(arena, &credential->headers, string_of(login->csrf.header),
                    percent_decode(arena, cookie->value, false));
}

/* Empty if it is not there. A body that is not JSON counts as one string. */
static String read_place(Arena *arena, const AnswerPlace *place, const Response *response) {
    String text = {0};
    if (place->header)
        response_header(arena, response, string_of(place->header), &text);
    if (!place->path)
        return text;
    const Value *body = response_json(arena, response);
    const Value *value = json_path_get(
        arena, place->path, body ? body : value_string(arena, string_trim(response->body)));
    return value_is(value, VALUE_NUMBER) ? value->text : value_as_string(value);
}

static void take_answer(LoginVisit *visit, const Response *response) {
    Arena *arena = visit->call->arena;
    const CredentialHooks *hooks = visit->call->hooks;
    const Csrf *csrf = &visit->login->csrf;
    visit->sets_session = visit->sets_csrf = false;
    LIST_EACH (const Header, header, &response->headers) {
        Cookie cookie;
        if (!grant_read_cookie(arena, hooks, visit->request.base_url, response, header, &cookie))
            continue;
        cookies_store(arena, &visit->grant->cookies, &cookie);
        bool is_session = login_cookie_may_be_session(visit->login, &cookie);
        *(is_session ? &visit->sets_session : &visit->sets_csrf) |= !cookie.is_removed;
    }
    String token = read_place(arena, &csrf->token, response);
    if (token.length > 0) {
        secrets_add(hooks->secrets, SECRET_IN_USE, token);
        headers_set(arena, &visit->grant->headers, string_of(csrf->header), token);
        visit->sets_csrf = true;
    }
}

static const char *request_name(Arena *arena, const Request *request) {
    UrlParts url = url_parts(request_url(arena, request));
    return text_format(arena, "%s %s", request->method,
                       string_printable(arena, string_concat(arena, url.scheme, url.location)));
}

static bool fail(const LoginVisit *visit, const Request *request, const char *problem) {
    const GrantCall *call = visit->call;
    grant_log(call, "failed: %s", problem);
    return error_set(call->error, call->identity->auth->location, "login failed: %s: %s",
                     request_name(call->arena, request), problem);
}

/* Sends it with what the answers so far have given. NULL after an error. */
static const Response *exchange(LoginVisit *visit, Request request) {
    Arena *arena = visit->call->arena;
    const Grant *grant = visit->grant;
    Credential credential = {.headers = headers_copy(arena, &grant->headers),
                             .cookies = cookies_copy(arena, &grant->cookies)};
    if (grant->token.length > 0)
        credential_add_key(arena, &credential, visit->call->identity->auth, grant->token);
    login_add_csrf(arena, visit->login, &credential);
    request.headers = headers_copy(arena, &request.headers);
    credential_apply(arena, &credential, &request);
    grant_log(visit->call, "%s", request_name(arena, &request));
    Exchange result = grant_send(visit->call, &request, LOGIN_ANSWERS);
    if (!result.response) {
        fail(visit, &request, result.reason);
        return NULL;
    }
    grant_log(visit->call, "status %d", result.response->status);
    take_answer(visit, result.response);
    return result.response;
}

/* The environment's headers are for its API, and not for a host that the login names itself. */
static Headers outer_headers(const LoginVisit *visit) {
    const Headers *headers = visit->call->identity->headers;
    return headers && !visit->login->base_url ? *headers : (Headers){0};
}

static bool fetch_csrf(LoginVisit *visit) {
    Request request = {.method = "GET",
                       .base_url = visit->request.base_url,
                       .target = string_of(visit->login->csrf.path),
                       .fixed_query = visit->request.fixed_query,
                       .headers = outer_headers(visit)};
    return !visit->login->csrf.path || exchange(visit, request);
}

static void hide_given(void *secrets, String value) {
    secrets_add(secrets, SECRET_GIVEN, value);
}

static bool render(LoginVisit *visit) {
    const GrantCall *call = visit->call;
    Value *inputs = value_object(call->arena);
    LIST_EACH (const SecretReference, reference, &call->identity->auth->credentials) {
        const char *secret = secret_read(reference, call->error);
        if (!secret)
            return false;
        value_add(call->arena, inputs, reference->name, value_text(call->arena, secret));
    }
    Headers outer = outer_headers(visit);
    const Request *request = template_render(call->arena, &visit->login->request, inputs,
                                             (OuterHeaders){.weaker = &outer}, call->error);
    if (!request)
        return false;
    visit->request = *request;
    /* A password may be written into the request, and not among the credentials. */
    secrets_find_in_text(request->body, hide_given, (void *)call->hooks->secrets);
    if (visit->login->csrf.header)
        secrets_add(call->hooks->secrets, SECRET_HEADER_NAME, string_of(visit->login->csrf.header));
    visit->request.base_url =
        visit->login->base_url ? string_of(visit->login->base_url) : call->identity->base_url;
    if (!visit->login->base_url)
        visit->request.fixed_query = call->identity->query;
    String base_url = visit->request.base_url;
    return (base_url.length > 0 && address_protocol(base_url) == PROTOCOL_HTTP) ||
           error_set(call->error, call->identity->auth->location,
                     "the login needs a baseUrl, since the API has none for HTTP");
}

/* A form refuses by sending the user back to it, or by showing itself again. */
static bool turns_user_back(const LoginVisit *visit, const Response *response) {
    const Header *location = headers_find(&response->headers, STRING("Location"));
    if (location && response->status / 100 == 3) {
        String path = request_bare_path(&(Request){.target = location->value});
        String own = request_bare_path(&visit->request);
        String query = string_slice(location->value, path.length, NOT_FOUND);
        return (own.length > 1 && string_ends_with(path, own)) ||
               string_contains_fold(query, STRING("error"));
    }
    return string_contains_fold(response->body, STRING("type=\"password\""));
}

static bool body_says_no(Arena *arena, const Response *response) {
    static const char *const verdicts[] = {"success", "ok", "authenticated"};
    const Value *body = response_json(arena, response);
    for (size_t i = 0; i < COUNT_OF(verdicts); i++)
        if (value_equal(value_get(body, verdicts[i]), value_boolean(false)))
            return true;
    const Value *error = value_get(body, "error");
    return value_is_true(error) || value_as_string(error).length > 0 || value_count(error) > 0 ||
           value_count(value_get(body, "errors")) > 0;
}

/* Returns what is wrong with the answer, or NULL. */
static const char *read_session(LoginVisit *visit, const Response *response) {
    Arena *arena = visit->call->arena;
    const AnswerPlace *place = &visit->login->token;
    Grant *grant = visit->grant;
    if (response->status >= 400)
        return "it was refused";
    grant->token = read_place(arena, place, response);
    if (grant->token.length == 0 &&
        (turns_user_back(visit, response) || body_says_no(arena, response)))
        return "it was refused";
    if (answer_place_is_set(place) && grant->token.length == 0)
        return text_format(arena, "the answer has no token at %s",
                           place->path ? string_quote(arena, json_path_text(place->path))
                                       : text_quote(arena, place->header));
    if (!answer_place_is_set(place) && !visit->sets_session)
        return "the answer sets no cookie, or only one whose Domain or Secure rules out this URL, "
               "and `token` names no place in it";
    secrets_add_credential(visit->call->hooks->secrets, SECRET_IN_USE, grant->token);
    if (!wire_header_is_valid(PROTOCOL_HTTP, STRING("Authorization"), grant->token))
        return "the token holds a control character";
    double now = lifetime_server_time(arena, response, clock_now());
    grant->lifetime =
        lifetime_shorter(lifetime_of_token(arena, grant->token, now),
                         lifetime_of_answer(arena, response_json(arena, response), now));
    return NULL;
}

/* A server may set its CSRF cookie only with a later answer, so its absence is an error only if it
 * was asked for, or another cookie is plainly the one. */
static bool check_csrf(const LoginVisit *visit) {
    const Csrf *csrf = &visit->login->csrf;
    const Grant *grant = visit->grant;
    Arena *arena = visit->call->arena;
    if (!csrf->header || grant->headers.count > 0 || csrf_cookie(visit->login, &grant->cookies))
        return true;
    if (!csrf->cookie)
        return fail(visit, &visit->request, "no answer has a CSRF token at `csrf.token`");
    NameList names = {0};
    bool is_misnamed = false;
    LIST_EACH (const Cookie, cookie, &grant->cookies) {
        LIST_PUSH(arena, &names, string_printable(arena, cookie->name));
        is_misnamed |= string_contains_fold(cookie->name, STRING("srf"));
    }
    return (!csrf->path && !is_misnamed) ||
           fail(visit, &visit->request,
                text_format(arena, "the CSRF cookie %s was not set, only [%s]",
                            text_quote(arena, csrf->cookie), names_join(arena, &names, ", ")));
}

bool login_request_send(const GrantCall *call, Grant *grant) {
    LoginVisit visit = {.call = call, .login = call->identity->auth->login, .grant = grant};
    if (!render(&visit) || !fetch_csrf(&visit))
        return false;
    bool had_csrf = visit.sets_csrf;
    const Response *response = exchange(&visit, visit.request);
    /* The login itself may want the token, which its refusal then hands out. */
    if (response && !had_csrf && visit.sets_csrf &&
        (response->status == 403 || response->status == PAGE_EXPIRED))
        response = exchange(&visit, visit.request);
    if (!response)
        return false;
    const char *problem = read_session(&visit, response);
    if (problem) {
        grant->was_refused = grant_status_refuses(response->status);
        return fail(&visit, &visit.request,
                    text_format(call->arena, "%s (%s)", problem, grant_describe(call, response)));
    }
    /* A new session has a new CSRF token. */
    if ((!visit.sets_csrf && !fetch_csrf(&visit)) || !check_csrf(&visit))
        return false;
    grant_log_success(call, "token", grant);
    return true;
}
