/* The `auth` block of environments, overrides, overlays and plans. */
#include "project/login_block.h"

static const char *const type_names[] = {"none",  "apikey", "bearer", "oauth2",
                                         "basic", "login",  NULL};

static const Shape secret_shape = SHAPE(SecretReference, "a secret reference",
                                        {"source", decode_text, offsetof(SecretReference, source)},
                                        {"var", decode_text, offsetof(SecretReference, variable)},
                                        {"value", decode_text, offsetof(SecretReference, value)},
                                        FIELD_LOCATION(SecretReference, location));

static bool is_on_line(const Value *value, uint32_t line) {
    bool found = value->kind != VALUE_OBJECT && value->location.line == line;
    VALUE_EACH_MEMBER (member, value)
        found = found || member->line == line || is_on_line(member->value, line);
    return found;
}

/* An error shows its line, which may hold a secret. So each problem from `first` on that shares a
 * line with `secrets` gets a place that names the file but has none of its text. */
static void withhold_lines(Decoder *decoder, size_t first, const Value *secrets) {
    for (size_t i = first; secrets && i < decoder->error->problems.count; i++) {
        Location *place = &decoder->error->problems.items[i].location;
        if (place->source && is_on_line(secrets, place->line))
            place->source = arena_duplicate(
                decoder->arena, &(Source){place->source->name, STRING("")}, sizeof(Source));
    }
}

bool decode_secret(Decoder *decoder, const Value *value, void *target) {
    SecretReference *secret = target;
    *secret = (SecretReference){.name = decoder->key, .source = "", .variable = "", .value = ""};
    size_t first = decoder->error->problems.count;
    if (value_is_unset(value) || value->kind == VALUE_OBJECT) {
        decode_shape(decoder, value, &secret_shape, secret);
    } else {
        error_set(decoder->error, value->location, "%s must be a secret reference, not %s",
                  text_quote(decoder->arena, decoder->key), value_describe(value));
        error_hint(decoder->error,
                   "write {source: env, var: NAME} or {source: literal, value: TEXT}");
    }
    withhold_lines(decoder, first, value);
    return decoder->error->problems.count == first;
}

bool decode_texts_or_secrets(Decoder *decoder, const Value *value, Headers *texts,
                             SecretReferences *references) {
    if (!decode_expect_mapping(decoder, value))
        return false;
    Value *plain = value_copy_shallow(decoder->arena, value);
    bool good = true;
    VALUE_EACH_MEMBER (member, value) {
        SecretReference secret;
        if (!value_get(member->value, "source"))
            continue;
        good &= decode_member(decoder, member, decode_secret, &secret);
        LIST_PUSH(decoder->arena, references, secret);
        value_set(decoder->arena, plain, member->key, NULL);
    }
    return decode_headers(decoder, plain, texts) && good;
}

/* The target is the whole Auth. */
static bool decode_credentials(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_mapping(decoder, value))
        return false;
    Auth *auth = target;
    bool good = true;
    VALUE_EACH_MEMBER (member, value) {
        SecretReference secret;
        good &= decode_member(decoder, member, decode_secret, &secret);
        LIST_PUSH(decoder->arena, &auth->credentials, secret);
    }
    return good;
}

static void require(Decoder *decoder, const Auth *auth, const void *given, const char *key) {
    if (!given)
        error_set(decoder->error, auth->location, "%s auth needs %s", type_names[auth->type], key);
}

static void require_credential(Decoder *decoder, const Auth *auth, const char *name) {
    require(decoder, auth, auth_credential(auth, name),
            text_format(decoder->arena, "credentials.%s", name));
}

static void check_place(Decoder *decoder, const Value *value, Auth *auth) {
    const char *const keys[] = {"valuePrefix", "queryName", "cookieName", "headerName"};
    const char *const given[] = {auth->value_prefix, auth->query_name, auth->cookie_name,
                                 auth->header_name};
    bool is_login = auth->type == AUTH_LOGIN;
    if (auth->type == AUTH_API_KEY || (is_login && !auth->is_cookie_session)) {
        if (!!auth->header_name + !!auth->query_name + !!auth->cookie_name > 1)
            error_set(decoder->error, auth->location,
                      "give only one of headerName, queryName and cookieName");
        return;
    }
    /* AAT lets the other types have a headerName, and ignores it. */
    for (size_t i = 0; i < COUNT_OF(keys) - !is_login; i++)
        if (given[i])
            error_set(decoder->error, decode_key_location(value, keys[i]), "%s goes only with %s",
                      keys[i], is_login ? "a token" : "apikey auth or a login");
    auth->header_name = NULL;
}

static void finish_auth(Decoder *decoder, const Value *value, void *target) {
    Auth *auth = target;
    login_block_decode(decoder, value, auth);
    switch (auth->type) {
    case AUTH_NONE:
    case AUTH_LOGIN:
    case AUTH_COMMAND:
        break;
    case AUTH_BASIC:
        require_credential(decoder, auth, "username");
        require_credential(decoder, auth, "password");
        break;
    case AUTH_API_KEY:
        if (!auth->query_name && !auth->cookie_name)
            require(decoder, auth, auth->header_name, "headerName, queryName or cookieName");
        require_credential(decoder, auth, "key");
        break;
    case AUTH_BEARER:
        require_credential(decoder, auth, "token");
        break;
    case AUTH_OAUTH2:
        require(decoder, auth, auth->token_url, "tokenUrl");
        require_credential(decoder, auth, "clientId");
        require_credential(decoder, auth, "clientSecret");
        if (!auth->grant_type || text_equal(auth->grant_type, "password")) {
            require_credential(decoder, auth, "username");
            require_credential(decoder, auth, "password");
        }
        break;
    }
    check_place(decoder, value, auth);
}

/* login_block_decode reads these keys, once the type and the credentials are known. */
static bool decode_later(Decoder *decoder, const Value *value, void *target) {
    (void)decoder, (void)value, (void)target;
    return true;
}

static const Shape auth_shape =
    SHAPE_FINISHED(Auth, "an auth block", finish_auth,
                   {"type", decode_choice, offsetof(Auth, type), .detail = type_names},
                   {"credentials", decode_credentials, 0},
                   {"headerName", decode_filled_text, offsetof(Auth, header_name)},
                   {"queryName", decode_filled_text, offsetof(Auth, query_name)},
                   {"cookieName", decode_filled_text, offsetof(Auth, cookie_name)},
                   {"valuePrefix", decode_filled_text, offsetof(Auth, value_prefix)},
                   {"tokenUrl", decode_filled_text, offsetof(Auth, token_url)},
                   {"grantType", decode_filled_text, offsetof(Auth, grant_type)},
                   {"extraParams", decode_headers, offsetof(Auth, extra_params)},
                   {"request", decode_later}, {"baseUrl", decode_later}, {"token", decode_later},
                   {"csrf", decode_later}, FIELD_LOCATION(Auth, location));

bool decode_auth(Decoder *decoder, const Value *value, void *target) {
    Auth *auth = ARENA_NEW(decoder->arena, Auth);
    *(const Auth **)target = auth;
    size_t first = decoder->error->problems.count;
    bool good = decode_shape(decoder, value, &auth_shape, auth);
    withhold_lines(decoder, first, value_get(value, "credentials"));
    withhold_lines(decoder, first, value_get(value, "request"));
    return good;
}

Value *secret_encode(Arena *arena, const SecretReference *secret) {
    Value *object = value_object(arena);
    value_add_text(arena, object, "source", secret->source);
    value_add_text(arena, object, "var", secret->variable);
    value_add_text(arena, object, "value", secret->value);
    return object;
}

Value *auth_encode(Arena *arena, const Auth *auth) {
    Value *credentials = value_object(arena);
    LIST_EACH (const SecretReference, secret, &auth->credentials)
        value_add(arena, credentials, secret->name, secret_encode(arena, secret));
    Value *parameters = value_object(arena);
    LIST_EACH (const Header, parameter, &auth->extra_params)
        value_add_member(arena, parameters, parameter->name, value_string(arena, parameter->value));

    Value *object = value_object(arena);
    value_add_text(arena, object, "type", type_names[auth->type]);
    value_add_text(arena, object, "headerName", auth->header_name);
    value_add_text(arena, object, "queryName", auth->query_name);
    value_add_text(arena, object, "cookieName", auth->cookie_name);
    value_add_text(arena, object, "valuePrefix", auth->value_prefix);
    value_add_text(arena, object, "tokenUrl", auth->token_url);
    value_add_text(arena, object, "grantType", auth->grant_type);
    value_add_filled(arena, object, "credentials", credentials);
    value_add_filled(arena, object, "extraParams", parameters);
    login_block_encode(arena, auth, object);
    return object;
}
