#include "infer/access.h"

#include "base/file.h"
#include "model/credential_names.h"

/* An environment document on its way. */
typedef struct {
    Arena *arena;
    NameList *variables; /* NULL if secrets are written out */
    Value *vars;
} Draft;

static bool spec_has_scheme_named(const OpenApi *spec, String name) {
    const Value *root = spec ? spec->root : NULL;
    const Value *schemes = value_get(value_get(root, "components"), "securitySchemes");
    VALUE_EACH_MEMBER (scheme, schemes ? schemes : value_get(root, "securityDefinitions"))
        if (string_equal_fold(value_as_string(value_get(scheme->value, "name")), name))
            return true;
    return false;
}

bool header_is_credential(Arena *arena, const OpenApi *spec, String name) {
    (void)arena;
    return header_name_is_credential(name) || spec_has_scheme_named(spec, name);
}

bool access_has_credential(const Access *access, const OpenApi *spec) {
    LIST_EACH (const Header, header, &access->headers)
        if (header_name_is_credential(header->name) || spec_has_scheme_named(spec, header->name))
            return true;
    UrlParts url = url_parts(string_of(access->url));
    for (String pair, name, value; string_next_piece(&url.query, '&', &pair);)
        if (string_cut(pair, '=', &name, &value) &&
            (name_may_be_credential(name) || spec_has_scheme_named(spec, name)))
            return true;
    return url.userinfo.length > 0;
}

void access_add_secrets(const Access *access, const char *spec, const Secrets *secrets) {
    secrets_add_url(secrets, string_of(access->url));
    LIST_EACH (const Header, header, &access->headers)
        secrets_add_header(secrets, *header);
    LIST_EACH (const Header, header, &access->other_headers)
        secrets_add_header(secrets, *header);
    if (strstr(spec, "://"))
        secrets_add_url(secrets, string_of(spec));
}

const char *access_spec_title(Arena *arena, const char *spec) {
    if (strstr(spec, "://"))
        spec = string_to_text(arena, url_parts(string_of(spec)).location);
    return path_without_extension(arena, path_base(spec));
}

/* `secret` itself, or a mention of a var that is read from the variable AAT_`kind``name`. That is
 * the variable of a cause's curl line too, so one export serves both. */
static String secret_text(const Draft *draft, const char *kind, String name, String secret) {
    Arena *arena = draft->arena;
    if (!draft->variables)
        return secret;
    bool needs_kind = !*kind && !ascii_is_letter(name.bytes[0]);
    const char *var = credential_variable(arena, needs_kind ? "HEADER_" : kind, name);
    const char *variable = credential_variable(arena, text_format(arena, "AAT_%s", kind), name);
    /* A parameter may be given twice. */
    for (int count = 2; value_get(draft->vars, var); count++) {
        var = text_format(arena, "%s_%d", credential_variable(arena, kind, name), count);
        variable = text_format(arena, "AAT_%s", var);
    }
    value_add(arena, draft->vars, var, secret_variable_encode(arena, variable));
    LIST_PUSH(arena, draft->variables, variable);
    return string_format(arena, "${%s}", var);
}

static String base_url_text(const Draft *draft, const UrlParts *url) {
    Buffer out = {.arena = draft->arena};
    buffer_add(&out, url->scheme);
    buffer_add(&out, user_name_is_secret(url->user, url->password)
                         ? secret_text(draft, "URL_", STRING("USER"), url->user)
                         : url->user);
    if (url->password.length > 0) {
        buffer_add_byte(&out, ':');
        buffer_add(&out, secret_text(draft, "URL_", STRING("PASSWORD"), url->password));
    }
    buffer_add_repeated(&out, '@', url->userinfo.length > 0);
    buffer_add(&out, url->location);
    return buffer_string(&out);
}

static String query_text(const Draft *draft, String query) {
    Buffer out = {.arena = draft->arena};
    for (String pair, name, value; string_next_piece(&query, '&', &pair);) {
        if (!string_cut(pair, '=', &name, &value)) {
            value = name;
            name = STRING("");
        }
        buffer_add_repeated(&out, '&', out.length > 0);
        buffer_add(&out, string_slice(pair, 0, pair.length - value.length));
        buffer_add(&out, given_value_is_secret(name, value)
                             ? secret_text(draft, "QUERY_", name, value)
                             : value);
    }
    return buffer_string(&out);
}

static const Value *auth_block(const Draft *draft, const Header *header, const char *prefix) {
    Arena *arena = draft->arena;
    Value *block = value_object(arena), *credentials = value_object(arena);
    Value *key = value_object(arena);
    if (draft->variables) {
        const char *variable = credential_variable(arena, prefix, header->name);
        key = secret_variable_encode(arena, variable);
        LIST_PUSH(arena, draft->variables, variable);
    } else {
        value_add_text(arena, key, "source", "literal");
        value_add(arena, key, "value", value_string(arena, header->value));
    }
    value_add(arena, credentials, "key", key);
    value_add_text(arena, block, "type", "apikey");
    value_add(arena, block, "headerName", value_string(arena, header->name));
    value_add(arena, block, "credentials", credentials);
    return block;
}

/* The header that the second user has too, since that is the one that tells users apart. */
static const Header *main_credential(Arena *arena, const Access *access, const OpenApi *spec) {
    const Header *other = access->other_headers.items;
    const Header *shared = other ? headers_find(&access->headers, other->name) : NULL;
    LIST_EACH (const Header, header, &access->headers)
        if (!shared && header_is_credential(arena, spec, header->name))
            return header;
    return shared;
}

static Value *as_multiple(Arena *arena, const Value *block, const Value *vars) {
    Value *document = value_object(arena), *environments = value_object(arena);
    Value *named = value_copy_shallow(arena, block);
    value_set(arena, named, STRING("environment"), NULL);
    value_add(arena, named, "vars", vars);
    value_add(arena, environments, ACCESS_ENVIRONMENT, named);
    value_add(arena, document, "environments", environments);
    return document;
}

Value *access_environment(Arena *arena, const Access *access, const OpenApi *spec,
                          NameList *variables) {
    const Draft draft = {.arena = arena, .variables = variables, .vars = value_object(arena)};
    Value *block = value_object(arena), *headers = value_object(arena);
    const Header *credential = main_credential(arena, access, spec);
    UrlParts url = url_parts(string_of(access->url));
    value_add_text(arena, block, "environment", ACCESS_ENVIRONMENT);
    value_add_string(arena, block, "apiBaseUrl", base_url_text(&draft, &url));
    value_add_string(arena, block, "query", query_text(&draft, url.query));
    LIST_EACH (const Header, header, &access->headers) {
        String value = header->value;
        if (header == credential)
            continue;
        if (value.length > 0 && !header_name_is_plain(header->name))
            value = secret_text(&draft, "", header->name, value);
        value_add_member(arena, headers, header->name, value_string(arena, value));
    }
    value_add(arena, block, "headers", headers->count > 0 ? headers : NULL);
    if (credential)
        value_add(arena, block, "auth", auth_block(&draft, credential, "AAT_"));
    if (access->other_headers.count > 0)
        value_add(arena, block, "otherAuth",
                  auth_block(&draft, access->other_headers.items, "AAT_OTHER_"));
    if (access->interval > 0) {
        Value *settings = value_object(arena);
        value_add_text(arena, settings, "minRequestInterval",
                       text_format(arena, "%lldus", (long long)(access->interval / MICROSECOND)));
        value_add(arena, block, "settings", settings);
    }
    return draft.vars->count > 0 ? as_multiple(arena, block, draft.vars) : block;
}
