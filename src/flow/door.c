#include "flow/door.h"

#include "names/meaning.h"
#include "names/words.h"
#include "wire/address.h"

enum { PAGE_READ_LIMIT = 64 * 1024 };

const char *body_refusal_rule(const Value *body) {
    if (value_is_false(value_get(body, "ok")))
        return "{\"path\":\"ok\",\"rule\":\"equals\",\"value\":false}";
    if (value_is_false(value_get(body, "success")))
        return "{\"path\":\"success\",\"rule\":\"equals\",\"value\":false}";
    if (!value_is_empty(value_get(value_get(body, "error"), "message")))
        return "{\"path\":\"error.message\",\"rule\":\"non-empty\"}";
    return NULL;
}

/* The query is left out: ?next=/session says where the request came from. */
static bool leads_to_login(String location, const Operation *operation) {
    Arena *arena = arena_create();
    String path = string_slice(location, 0, string_find_byte(location, '?', 0));
    bool is_login = words_mean_login(words_of(arena, path)) &&
                    !words_mean_login(words_of(arena, string_of(operation->declared->path)));
    arena_destroy(arena);
    return is_login;
}

static bool documents_page(const Operation *operation) {
    LIST_EACH (const OpenApiResponse, response, &operation->declared->responses)
        LIST_EACH (const OpenApiMedia, media, &response->content)
            if (response->low / 100 == 2 && string_contains(string_of(media->type), STRING("html")))
                return true;
    return false;
}

static bool asks_for_password(const Response *response) {
    String page = string_slice(response->body, 0, PAGE_READ_LIMIT);
    return string_contains_fold(page, STRING("<form")) &&
           string_contains_fold(page, STRING("password"));
}

static bool is_login_page(const Response *response, const Operation *operation) {
    const Header *type = headers_find(&response->headers, STRING("Content-Type"));
    if (response->status / 100 != 2 || !type ||
        !string_contains_fold(type->value, STRING("html")) || documents_page(operation))
        return false;
    return response->moved_to.length > 0 || asks_for_password(response);
}

Door attempt_door(const Attempt *attempt, const Operation *operation) {
    const Response *response = attempt->response;
    if (!response)
        return DOOR_PASSED;
    const Header *location =
        response->status / 100 == 3 ? headers_find(&response->headers, STRING("Location")) : NULL;
    String destination = location ? location->value : response->moved_to;
    if (attempt->status == 401 || is_login_page(response, operation) ||
        (destination.length > 0 && leads_to_login(destination, operation)))
        return DOOR_LOGIN;
    if (attempt->status == 429 || attempt->status == 503)
        return DOOR_THROTTLED;
    bool refuses_in_body =
        attempt->status / 100 == 2 && (attempt->body_error || body_refusal_rule(attempt->body));
    return attempt->status == 403 || refuses_in_body ? DOOR_FORBIDDEN : DOOR_PASSED;
}

bool attempt_was_sent_to_login(Arena *arena, const Attempt *attempt) {
    String url = attempt->response->moved_to;
    if (url.length == 0 || words_mean_login(words_of(arena, request_bare_path(attempt->request))))
        return false;
    return asks_for_password(attempt->response) ||
           words_mean_login(words_of(arena, url_bare_path(string_to_text(arena, url))));
}

bool attempt_was_carried_out(const Attempt *attempt, const Operation *operation) {
    if (!attempt_succeeded(attempt) || attempt_door(attempt, operation) != DOOR_PASSED)
        return false;
    const OpenApiResponse *documented = openapi_response(operation->declared, attempt->status);
    return attempt->status / 100 == 2 || (documented && documented->low >= 300);
}
