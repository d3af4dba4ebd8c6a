/* What the answer to a login shows: where the token or the session is, and how to send it. */
#include "data/json.h"
#include "data/json_path.h"
#include "infer/access.h"
#include "infer/login.h"
#include "names/lexicon.h"
#include "names/words.h"
#include "wire/auth/cookies.h"

enum { TOKEN_DEPTH = 3, SHORTEST_TOKEN = 4 };

typedef struct {
    const char *path;
    int rating;
} TokenCandidate;

static bool means_csrf(String name) {
    return string_contains_fold(name, STRING("csrf")) || string_contains_fold(name, STRING("xsrf"));
}

static int rate_token(Arena *arena, String name, const char *holder) {
    const char *words = words_of(arena, name);
    if (means_csrf(name) || words_use(holder, "refresh"))
        return 0;
    if (words_equal(words, "id token") || words_equal(words, "session id"))
        return 1;
    if (words_use(words, OTHER_TOKEN_WORDS))
        return 0;
    if (words_use(words, "access auth") && words_use(words, TOKEN_WORDS))
        return 4;
    if (words_use(words_last(words), TOKEN_WORDS) || text_equal(words, "access"))
        return 3;
    return words_use(holder, TOKEN_WORDS) && text_equal(words, "value") ? 2 : 0;
}

static void find_tokens(Arena *arena, const Value *object, const char *path, size_t depth,
                        TokenCandidate *token, TokenCandidate *csrf) {
    VALUE_EACH_MEMBER (member, depth < TOKEN_DEPTH ? object : NULL) {
        const char *inner = json_path_extend(arena, path, member->key);
        find_tokens(arena, member->value, inner, depth + 1, token, csrf);
        if (value_as_string(member->value).length < SHORTEST_TOKEN)
            continue;
        int rating = rate_token(arena, member->key, words_of(arena, string_of(path)));
        if (rating > token->rating)
            *token = (TokenCandidate){.path = inner, .rating = rating};
        if (means_csrf(member->key) && !csrf->path)
            csrf->path = inner;
    }
}

/* The scheme that operations name most often, but for Basic and a CSRF header. NULL if none. */
static const OpenApiScheme *usual_scheme(Arena *arena, const Catalog *catalog) {
    Map counts = {0};
    const OpenApiScheme *usual = NULL;
    size_t most = 0;
    LIST_EACH (const Operation *const, operation, &catalog->operations) {
        LIST_EACH (const OpenApiRequirement, requirement, &(*operation)->declared->security) {
            LIST_EACH (const OpenApiScheme, scheme, requirement) {
                if (scheme->kind == SECURITY_BASIC || means_csrf(string_of(scheme->parameter)))
                    continue;
                size_t *count = MAP_OBTAIN(arena, &counts, string_of(scheme->name), size_t);
                /* Among equals, a bearer is what a login hands out. */
                *count += scheme->kind == SECURITY_BEARER ? 3 : 2;
                usual = *count > most ? scheme : usual;
                most = *count > most ? *count : most;
            }
        }
    }
    return usual;
}

static void place_token(Arena *arena, const Catalog *catalog, const OpenApiScheme *scheme,
                        Value *block) {
    if (!scheme || scheme->kind != SECURITY_API_KEY)
        return;
    if (!string_is_fold(string_of(scheme->parameter), "Authorization")) {
        value_add_text(arena, block,
                       scheme->location == PARAMETER_IN_QUERY    ? "queryName"
                       : scheme->location == PARAMETER_IN_COOKIE ? "cookieName"
                                                                 : "headerName",
                       scheme->parameter);
        return;
    }
    /* Such a scheme has only its description to name the prefix: `Token xxxx`, prefix "Token". */
    String description = value_as_string(
        value_get(value_get(spec_security_schemes(catalog->spec), scheme->name), "description"));
    if (string_contains(description, STRING("Token")) &&
        !string_contains_fold(description, STRING("bearer")) &&
        (string_contains_fold(description, STRING("prefix")) ||
         string_contains(description, STRING(": Token ")))) {
        value_add_text(arena, block, "headerName", "Authorization");
        value_add_text(arena, block, "valuePrefix", "Token ");
    }
}

/* The one that the spec names, else the one that goes with that cookie in its framework. */
static const char *csrf_header(Arena *arena, const Catalog *catalog, String cookie) {
    VALUE_EACH_MEMBER (scheme, spec_security_schemes(catalog->spec)) {
        String name = value_as_string(value_get(scheme->value, "name"));
        if (means_csrf(name) && value_is_text(value_get(scheme->value, "in"), "header"))
            return string_to_text(arena, name);
    }
    LIST_EACH (const Operation *const, operation, &catalog->operations)
        LIST_EACH (const OpenApiParameter, parameter, &(*operation)->declared->parameters)
            if (parameter->location == PARAMETER_IN_HEADER &&
                means_csrf(string_of(parameter->name)))
                return parameter->name;
    return string_is(cookie, "csrftoken")                 ? "X-CSRFToken"
           : string_is(cookie, "_xsrf")                   ? "X-XSRFToken"
           : string_contains_fold(cookie, STRING("xsrf")) ? "X-XSRF-TOKEN"
                                                          : "X-CSRF-Token";
}

static const Value *header_place(Arena *arena, String name) {
    Value *place = value_object(arena);
    value_add_string(arena, place, "header", name);
    return place;
}

void login_learn(Arena *arena, const Catalog *catalog, const Response *response, LoginWay *way) {
    const OpenApiScheme *scheme = usual_scheme(arena, catalog);
    const Value *body = response_json(arena, response);
    TokenCandidate in_body = {0}, csrf_in_body = {0};
    find_tokens(arena, body, "", 0, &in_body, &csrf_in_body);
    const Value *token = value_text(arena, in_body.path);
    const Value *csrf_token = value_text(arena, csrf_in_body.path);
    String csrf_cookie = {0};
    bool has_session = false;
    LIST_EACH (const Header, header, &response->headers) {
        Cookie cookie;
        if (string_is_fold(header->name, "Set-Cookie") &&
            cookie_parse(arena, header->value, 0, &cookie)) {
            has_session |= !means_csrf(cookie.name);
            csrf_cookie = means_csrf(cookie.name) ? cookie.name : csrf_cookie;
        } else if (!csrf_token && means_csrf(header->name)) {
            csrf_token = header_place(arena, header->name);
        } else if (!token && (string_is_fold(header->name, "Authorization") ||
                              rate_token(arena, header->name, "") > 0)) {
            token = header_place(arena, header->name);
        }
    }
    String bare = body ? value_as_string(body) : string_trim(response->body);
    if (!token && !has_session && bare.length >= SHORTEST_TOKEN &&
        !string_contains(bare, STRING(" ")))
        token = value_text(arena, "$");
    if (token && !(has_session && scheme && scheme->location == PARAMETER_IN_COOKIE) &&
        response->status < 400) {
        value_add(arena, way->block, "token", token);
        place_token(arena, catalog, scheme, way->block);
    } else if (csrf_cookie.length > 0 || csrf_token) {
        Value *csrf = value_object(arena);
        value_add_text(arena, csrf, "header", csrf_header(arena, catalog, csrf_cookie));
        value_add_string(arena, csrf, "cookie", csrf_cookie);
        value_add(arena, csrf, "token", csrf_cookie.length > 0 ? NULL : csrf_token);
        value_add(arena, way->block, "csrf", csrf);
    }
}
