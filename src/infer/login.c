#include "infer/login.h"

#include <stdlib.h>

#include "data/json.h"
#include "infer/access.h"
#include "names/lexicon.h"
#include "names/meaning.h"
#include "names/words.h"
#include "wire/address.h"

static bool is_basic(const Value *scheme) {
    return value_is_text(value_get(scheme, "type"), "basic") ||
           string_is_fold(value_as_string(value_get(scheme, "scheme")), "basic");
}

/* Some APIs take Basic only where they hand out a token. */
static bool most_take_basic(const Catalog *catalog) {
    size_t guarded = 0, basic = 0;
    LIST_EACH (const Operation *const, operation, &catalog->operations) {
        bool takes = false;
        LIST_EACH (const OpenApiRequirement, requirement, &(*operation)->declared->security)
            LIST_EACH (const OpenApiScheme, scheme, requirement)
                takes |= scheme->kind == SECURITY_BASIC;
        guarded += (*operation)->declared->needs_credentials;
        basic += takes;
    }
    return 2 * basic > guarded;
}

static bool declares_basic(const Catalog *catalog) {
    VALUE_EACH_MEMBER (scheme, spec_security_schemes(catalog->spec))
        if (is_basic(scheme->value))
            return true;
    return false;
}

static const Value *password_flow(const Catalog *catalog) {
    VALUE_EACH_MEMBER (scheme, spec_security_schemes(catalog->spec)) {
        const Value *flow = value_is_text(value_get(scheme->value, "flow"), "password")
                                ? scheme->value
                                : value_get(value_get(scheme->value, "flows"), "password");
        if (value_as_string(value_get(flow, "tokenUrl")).length > 0)
            return flow;
    }
    return NULL;
}

static const char *token_url(Arena *arena, const Catalog *catalog, String written, const char *url,
                             LoginWay *way) {
    UrlParts base = url_parts(string_of(url));
    String whole = string_concat(arena, base.scheme, base.location);
    String origin = string_slice(whole, 0, string_find_byte(whole, '/', base.scheme.length));
    whole.length -= string_ends_with(whole, STRING("/"));
    size_t host = string_find(written, STRING("://"), 0);
    String path = host == NOT_FOUND
                      ? written
                      : string_slice(written, string_find_byte(written, '/', host + 3), NOT_FOUND);
    Address own, named;
    if (address_parse(written, &named, NO_LOCATION, NULL) &&
        address_parse(origin, &own, NO_LOCATION, NULL) && !address_equal(&own, &named))
        way->foreign_url = string_printable(arena, written);
    if (!string_starts_with(path, STRING("/")))
        return string_concat(arena, string_concat(arena, whole, STRING("/")), path).bytes;
    bool is_operation =
        openapi_find_route(catalog->spec, "POST", string_to_text(arena, path)) != NULL;
    return string_concat(arena, is_operation ? whole : origin, path).bytes;
}

static void use_password_flow(Arena *arena, const Catalog *catalog, const Value *flow,
                              const char *url, LoginWay *way) {
    NameList scopes = {0};
    Value *parameters = value_object(arena);
    VALUE_EACH_MEMBER (scope, value_get(flow, "scopes"))
        LIST_PUSH(arena, &scopes, string_to_text(arena, scope->key));
    value_add_text(arena, parameters, "scope", names_join(arena, &scopes, " "));
    value_add_text(arena, way->block, "type", "oauth2");
    value_add_text(
        arena, way->block, "tokenUrl",
        token_url(arena, catalog, value_as_string(value_get(flow, "tokenUrl")), url, way));
    value_add(arena, way->block, "extraParams", scopes.count > 0 ? parameters : NULL);
}

/* It stands beside the password, and one that is required beats one that is not. */
static const RequestField *user_field(const RequestField *password) {
    const RequestField *best = NULL;
    size_t best_rank = NOT_FOUND;
    LIST_EACH (const RequestField *const, field, &password->parent->children) {
        String last = string_of(
            words_equal((*field)->words, "username") ? "username" : words_last((*field)->words));
        size_t rank = word_rank(last, LOGIN_NAME_WORDS);
        if (rank == NOT_FOUND && words_use((*field)->words, "username email login"))
            rank = word_rank(STRING("name"), LOGIN_NAME_WORDS);
        if (rank == NOT_FOUND || words_use((*field)->words, NOT_USER_WORDS))
            continue;
        rank += (*field)->required ? 0 : strlen(LOGIN_NAME_WORDS);
        if (rank < best_rank) {
            best = *field;
            best_rank = rank;
        }
    }
    return best;
}

/* 0 for an operation that does not log in. */
static int rate_login(const Operation *operation) {
    const RequestField *password = operation_password(operation);
    if (!operation_has_method(operation, "POST") || operation->keys.count > 0 || !password ||
        password->parameter || !password->parent || !user_field(password) ||
        words_mean_signup(operation->segment) || words_use(operation->segment, RECOVERY_WORDS) ||
        (operation->media->kind != MEDIA_JSON && operation->media->kind != MEDIA_FORM))
        return 0;
    int rating = words_mean_login(operation->segment)                                      ? 3
                 : words_use(operation->segment, "token session auth authentication jwt")  ? 2
                 : strstr(operation->shape, "/auth") || strstr(operation->shape, "/login") ? 1
                                                                                           : 0;
    /* One that needs a credential itself rather makes a further token. */
    return rating > 0 ? 2 * rating + !operation->declared->needs_credentials : 0;
}

static const Operation *login_operation(const Catalog *catalog) {
    const Operation *best = NULL;
    LIST_EACH (const Operation *const, operation, &catalog->operations)
        if (rate_login(*operation) > (best ? rate_login(best) : 0))
            best = *operation;
    return best;
}

bool operation_starts_session(const Operation *operation) {
    return rate_login(operation) > 0 || operation_logs_in(operation) ||
           (words_mean_signup(operation->segment) && operation_password(operation));
}

/* The name, the password, and whatever else is required and has a value in the spec. */
static const Value *login_value(Arena *arena, const RequestField *field,
                                const RequestField *password) {
    if (field == password || field == user_field(password))
        return value_text(arena, field == password ? "{{password}}" : "{{username}}");
    if (!field_is_within(password, field)) {
        const SchemaView *view = schema_view(field->schema);
        const Value *known = view->default_value ? view->default_value
                             : view->enumeration ? value_at(view->enumeration, 0)
                                                 : value_at(field->examples, 0);
        if (text_equal(field->words, "grant type"))
            return value_text(arena, "password");
        return field->required ? known : NULL;
    }
    Value *object = value_object(arena);
    LIST_EACH (const RequestField *const, child, &field->children) {
        if (field->kind != FIELD_OBJECT && field_is_within(password, *child))
            return login_value(arena, *child, password);
        if (field->kind == FIELD_OBJECT)
            value_set(arena, object, (*child)->name, login_value(arena, *child, password));
    }
    return object;
}

static void use_operation(Arena *arena, const Operation *operation, LoginWay *way) {
    const Value *body = login_value(arena, operation->roots.items[operation->roots.count - 1],
                                    operation_password(operation));
    Value *request = value_object(arena), *headers = value_object(arena);
    value_add_text(arena, request, "method", "POST");
    value_add_text(arena, request, "path", operation->declared->path);
    value_add(arena, request, "headers", headers);
    value_add_text(arena, headers, "Accept", "application/json, */*");
    if (operation->media->kind == MEDIA_FORM) {
        value_add(arena, request, "form", body);
    } else {
        Buffer text = {.arena = arena};
        json_write(&text, body, JSON_INDENTED);
        value_add_text(arena, headers, "Content-Type",
                       strchr(operation->media->type, '*') ? "application/json"
                                                           : operation->media->type);
        value_add_string(arena, request, "body", buffer_string(&text));
    }
    way->operation = operation;
    value_add_text(arena, way->block, "type", "login");
    value_add(arena, way->block, "request", request);
}

bool login_is_described(const Catalog *catalog) {
    return declares_basic(catalog) || password_flow(catalog) || login_operation(catalog);
}

bool login_find(Arena *arena, const Catalog *catalog, const char *url, LoginWay *way) {
    *way = (LoginWay){.block = value_object(arena)};
    bool looks_further = catalog && !most_take_basic(catalog);
    if (looks_further && password_flow(catalog))
        use_password_flow(arena, catalog, password_flow(catalog), url, way);
    else if (looks_further && login_operation(catalog))
        use_operation(arena, login_operation(catalog), way);
    else if (!catalog || declares_basic(catalog) ||
             value_count(spec_security_schemes(catalog->spec)) == 0)
        value_add_text(arena, way->block, "type", "basic");
    return way->block->count > 0;
}

static const Value *literal(Arena *arena, const char *text) {
    Value *reference = value_object(arena);
    value_add_text(arena, reference, "source", "literal");
    value_add_text(arena, reference, "value", text);
    return reference;
}

static const Value *client_credential(Arena *arena, const char *variable) {
    return getenv(variable) ? secret_variable_encode(arena, variable) : literal(arena, "");
}

const Value *login_block(Arena *arena, const LoginWay *way, const char *user,
                         const char *variable) {
    Value *block = value_copy_shallow(arena, way->block), *credentials = value_object(arena);
    value_add(arena, credentials, "username", literal(arena, user));
    value_add(arena, credentials, "password", secret_variable_encode(arena, variable));
    if (value_get(block, "tokenUrl")) {
        value_add(arena, credentials, "clientId", client_credential(arena, "AAT_CLIENT_ID"));
        value_add(arena, credentials, "clientSecret",
                  client_credential(arena, "AAT_CLIENT_SECRET"));
    }
    value_add(arena, block, "credentials", credentials);
    return block;
}
