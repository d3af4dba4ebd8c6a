#include "infer/access.h"

#include "base/encoding.h"
#include "base/file.h"
#include "names/credential_names.h"
#include "names/words.h"
#include "project/environment_merge.h"

/* The keys of an environment below which text may be a secret. The others are names. */
#define KEYS_OF_TEXT                                                                               \
    "apiBaseUrl baseUrl tokenUrl query headers values otherValues extraParams path body form"

/* An environment document on its way. */
typedef struct {
    Arena *arena;
    const Secrets *secrets;
    NameList *variables; /* NULL if secrets are written out */
    Value *vars;
} EnvironmentDraft;

const Value *spec_security_schemes(const OpenApi *spec) {
    const Value *root = spec ? spec->root : NULL;
    const Value *schemes = value_get(value_get(root, "components"), "securitySchemes");
    return schemes ? schemes : value_get(root, "securityDefinitions");
}

static bool spec_has_scheme_named(const OpenApi *spec, String name) {
    VALUE_EACH_MEMBER (scheme, spec_security_schemes(spec))
        if (string_equal_fold(value_as_string(value_get(scheme->value, "name")), name))
            return true;
    return false;
}

static const Header *find_credential(const Headers *headers, const OpenApi *spec) {
    LIST_EACH (const Header, header, headers)
        if (header_name_is_credential(header->name) || spec_has_scheme_named(spec, header->name))
            return header;
    return NULL;
}

static bool query_has_credential(String query, const OpenApi *spec) {
    for (String pair, name, value; query.length > 0 && string_next_piece(&query, '&', &pair);)
        if (string_cut(pair, '=', &name, &value) &&
            (name_may_be_credential(name) || spec_has_scheme_named(spec, name)))
            return true;
    return false;
}

static const Auth *configured_auth(const Access *access) {
    const Auth *auth = access->config ? access->config->environment->auth : NULL;
    return auth && auth->type != AUTH_NONE ? auth : NULL;
}

bool access_url_is_configured(const Access *access) {
    return access->config && access->url == access->config->environment->base_url;
}

bool access_is_all_configured(const Access *access) {
    const TlsSettings *tls = &access->flags.tls;
    return access_url_is_configured(access) && access->config->serves_plans &&
           access->headers.count + access->other_headers.count + access->other_values.count +
                   access->query_key.name.length + access->other_query_key.name.length ==
               0 &&
           access->interval == 0 && !access->user && !access->other_user && !tls->ca_file &&
           !tls->cert_file && !tls->insecure_skip_verify;
}

const char *access_credential_source(Arena *arena, const Access *access) {
    if (access->flags.auth_command)
        return "what --auth-command prints";
    if (access->user)
        return "--user and the password in AAT_PASSWORD";
    if (access->query_key.name.length > 0)
        return text_format(arena, "the value of --set %s",
                           string_printable(arena, access->query_key.name));
    return access->config && access->headers.count == 0
               ? text_format(arena, "the credential in %s", access->config->path)
               : NULL;
}

bool access_has_credential(const Access *access, const OpenApi *spec) {
    const Environment *configured = access->config ? access->config->environment : NULL;
    UrlParts url = url_parts(string_of(access->url));
    return access->flags.auth_command || access->user || access->query_key.name.length > 0 ||
           configured_auth(access) || find_credential(&access->headers, spec) ||
           url.userinfo.length > 0 || query_has_credential(url.query, spec) ||
           (configured && (find_credential(&configured->headers, spec) ||
                           query_has_credential(configured->query, spec)));
}

void access_add_secrets(const Access *access, const char *spec, const Secrets *secrets) {
    if (access->config)
        secrets_add_environment(secrets, access->config->environment);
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
static String secret_text(const EnvironmentDraft *draft, const char *kind, String name,
                          String secret) {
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

static String base_url_text(const EnvironmentDraft *draft, const UrlParts *url) {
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
    String key = url->path_key;
    size_t at = key.length > 0 ? (size_t)(key.bytes - url->location.bytes) : url->location.length;
    buffer_add(&out, string_slice(url->location, 0, at));
    if (key.length > 0)
        buffer_add(&out, secret_text(draft, "", STRING("SECRET"), key));
    buffer_add(&out, string_slice(url->location, at + key.length, NOT_FOUND));
    return buffer_string(&out);
}

static String query_text(const EnvironmentDraft *draft, String query) {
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

static Value *variable_reference(const EnvironmentDraft *draft, const char *prefix, String name) {
    const char *stem = credential_variable(draft->arena, prefix, name), *variable = stem;
    for (int count = 2; !names_add_unique(draft->arena, draft->variables, variable); count++)
        variable = text_format(draft->arena, "%s_%d", stem, count);
    return secret_variable_encode(draft->arena, variable);
}

static bool holds_secret(const EnvironmentDraft *draft, String text) {
    return !string_equal(secrets_hide_given(draft->arena, draft->secrets, text), text);
}

/* A part of the config file, with a variable in the place of each secret that it spells out. */
static const Value *without_secrets(const EnvironmentDraft *draft, const char *prefix, String key,
                                    const Value *value, bool is_text) {
    Arena *arena = draft->arena;
    if (value_is_text(value_get(value, "source"), "literal")) {
        bool is_spelt = !string_contains(value_spelling(value_get(value, "value")), STRING("${"));
        return is_spelt && auth_entry_is_secret(string_to_text(arena, key))
                   ? variable_reference(draft, prefix, key)
                   : value;
    }
    is_text |= word_is_one_of(key, KEYS_OF_TEXT);
    if (value_count(value) == 0)
        return is_text && holds_secret(draft, value_spelling(value))
                   ? value_string(arena, secret_text(draft, "", key, value_spelling(value)))
                   : value;
    prefix = string_is(key, "otherAuth")   ? "AAT_OTHER_"
             : string_is(key, "overrides") ? "AAT_OVERRIDE_"
                                           : prefix;
    Value *copy = value_copy_shallow(arena, value);
    for (size_t i = 0; i < copy->count; i++) {
        String name = copy->kind == VALUE_ARRAY ? key : copy->members[i].key;
        value_set_child(copy, i,
                        without_secrets(draft, prefix, name, value_child(value, i), is_text));
    }
    return copy;
}

static void add_configured_vars(const EnvironmentDraft *draft, const Value *vars) {
    VALUE_EACH_MEMBER (var, vars) {
        String text = value_spelling(var->value);
        bool is_secret =
            draft->variables &&
            (value_is_text(value_get(var->value, "source"), "literal") ||
             holds_secret(draft, text) || (text.length > 0 && name_is_credential(var->key)));
        value_add_member(draft->arena, draft->vars, var->key,
                         is_secret ? variable_reference(draft, "AAT_", var->key) : var->value);
    }
}

/* `place` is the block's key for the name: headerName or queryName. */
static const Value *key_auth(const EnvironmentDraft *draft, const char *place, const Header *given,
                             const char *prefix) {
    Arena *arena = draft->arena;
    Value *block = value_object(arena), *credentials = value_object(arena);
    Value *key = value_object(arena);
    if (draft->variables) {
        key = variable_reference(draft, prefix, given->name);
    } else {
        value_add_text(arena, key, "source", "literal");
        value_add(arena, key, "value", value_string(arena, given->value));
    }
    value_add(arena, credentials, "key", key);
    value_add_text(arena, block, "type", "apikey");
    value_add(arena, block, place, value_string(arena, given->name));
    value_add(arena, block, "credentials", credentials);
    return block;
}

/* The header that stands as `auth`: the one that replaces the config's credential, else the one
 * that the second user has too, since that tells users apart. The others are plain headers. */
static const Header *main_credential(const Access *access, const OpenApi *spec) {
    const Header *other = access->other_headers.items;
    if (access->user || access->flags.auth_command)
        return NULL;
    if (configured_auth(access))
        return headers_find(&access->headers, string_of(auth_header_name(configured_auth(access))));
    const Header *shared = other ? headers_find(&access->headers, other->name) : NULL;
    return shared ? shared : find_credential(&access->headers, spec);
}

static const Value *other_auth(const EnvironmentDraft *draft, const Access *access) {
    if (access->other_headers.count > 0)
        return key_auth(draft, "headerName", access->other_headers.items, "AAT_OTHER_");
    if (access->other_query_key.name.length > 0)
        return key_auth(draft, "queryName", &access->other_query_key, "AAT_OTHER_QUERY_");
    return access->other_auth;
}

static const Value *plain_headers(const EnvironmentDraft *draft, const Access *access,
                                  const Header *credential) {
    Value *headers = value_object(draft->arena);
    LIST_EACH (const Header, header, &access->headers) {
        String value = header->value;
        if (header == credential)
            continue;
        if (value.length > 0 && !header_name_is_plain(header->name))
            value = secret_text(draft, "", header->name, value);
        value_add_member(draft->arena, headers, header->name, value_string(draft->arena, value));
    }
    return headers->count > 0 ? headers : NULL;
}

/* `key` may be NULL. */
static String flags_query(const EnvironmentDraft *draft, String of_url, const Header *key) {
    Buffer query = {.arena = draft->arena};
    buffer_add(&query, of_url);
    if (key) {
        buffer_add_repeated(&query, '&', query.length > 0);
        percent_encode(&query, key->name, PERCENT_STRICT);
        buffer_add_byte(&query, '=');
        percent_encode(&query, key->value, PERCENT_STRICT);
    }
    return query_text(draft, buffer_string(&query));
}

static Value *flags_block(const EnvironmentDraft *draft, const Access *access,
                          const OpenApi *spec) {
    Arena *arena = draft->arena;
    Value *block = value_object(arena);
    const Header *credential = main_credential(access, spec);
    const Header *key = access->query_key.name.length > 0 ? &access->query_key : NULL;
    const Auth *configured = configured_auth(access);
    bool key_is_auth = key && !credential && !access->user && !access->flags.auth_command &&
                       (!configured || string_is(key->name, configured->query_name));
    UrlParts url = url_parts(string_of(access_url_is_configured(access) ? NULL : access->url));
    value_add_text(arena, block, "environment", ACCESS_ENVIRONMENT);
    value_add_string(arena, block, "apiBaseUrl", base_url_text(draft, &url));
    value_add_string(arena, block, "query",
                     flags_query(draft, url.query, key_is_auth ? NULL : key));
    value_add(arena, block, "headers", plain_headers(draft, access, credential));
    value_add(arena, block, "auth",
              credential    ? key_auth(draft, "headerName", credential, "AAT_")
              : key_is_auth ? key_auth(draft, "queryName", key, "AAT_QUERY_")
                            : access->auth);
    value_add(arena, block, "otherAuth", other_auth(draft, access));
    value_add(arena, block, "otherValues", headers_to_value(arena, &access->other_values));
    TlsSettings tls = access_flags_tls(
        &access->flags, access->config ? access->config->environment->tls : (TlsSettings){0});
    value_add(arena, block, "tls", tls_settings_encode(arena, &tls));
    if (access->interval > 0) {
        Value *settings = value_object(arena);
        value_add_text(arena, settings, "minRequestInterval",
                       text_format(arena, "%lldus", (long long)(access->interval / MICROSECOND)));
        value_add(arena, block, "settings", settings);
    }
    return block;
}

/* What a flag replaces is taken out first, so that no variable is asked for on its account. */
static const Value *config_under(const EnvironmentDraft *draft, const Access *access,
                                 const Value *flags) {
    static const char *const replaced[] = {"apiBaseUrl", "auth", "otherAuth"};
    Arena *arena = draft->arena;
    Value *block = value_copy_shallow(arena, access->config->block);
    value_set(arena, block, STRING("vars"), NULL);
    for (size_t i = 0; i < COUNT_OF(replaced); i++)
        if (value_get(flags, replaced[i]))
            value_set(arena, block, string_of(replaced[i]), NULL);
    if (access->user || access->flags.auth_command)
        value_set(arena, block, STRING("auth"), NULL);
    const Value *lower =
        draft->variables ? without_secrets(draft, "AAT_", STRING(""), block, false) : block;
    const Value *pair[] = {lower, flags};
    Value *merged =
        value_copy_shallow(arena, environment_merge(arena, &(BlockStack){pair, COUNT_OF(pair)}));
    if (value_get(lower, "query") && value_get(flags, "query"))
        value_set(
            arena, merged, STRING("query"),
            value_text(arena,
                       text_format(arena, "%s&%s",
                                   string_to_text(arena, value_spelling(value_get(lower, "query"))),
                                   value_get(flags, "query")->text.bytes)));
    return merged;
}

static Value *write_document(const EnvironmentDraft *draft, const Access *access,
                             const OpenApi *spec) {
    Arena *arena = draft->arena;
    add_configured_vars(draft, access->config ? value_get(access->config->block, "vars") : NULL);
    const Value *flags = flags_block(draft, access, spec);
    Value *block =
        value_copy_shallow(arena, access->config ? config_under(draft, access, flags) : flags);
    if (draft->vars->count == 0)
        return block;
    Value *document = value_object(arena), *environments = value_object(arena);
    value_set(arena, block, STRING("environment"), NULL);
    value_add(arena, block, "vars", draft->vars);
    value_add(arena, environments, ACCESS_ENVIRONMENT, block);
    value_add(arena, document, "environments", environments);
    return document;
}

Environment *access_environment(Arena *arena, const Access *access, const OpenApi *spec,
                                Error *error) {
    const EnvironmentDraft draft = {.arena = arena, .vars = value_object(arena)};
    const EnvironmentFile *file =
        environment_file_decode(arena, write_document(&draft, access, spec),
                                access->config ? access->config->path : FUZZ_CONFIG_NAME, error);
    if (!file || file->single)
        return file ? file->single : NULL;
    return environment_file_resolve(arena, file, ACCESS_ENVIRONMENT, &(Map){0}, error);
}

Value *access_saved_environment(Arena *arena, const Access *access, const OpenApi *spec,
                                const Secrets *secrets, NameList *variables) {
    const EnvironmentDraft draft = {
        .arena = arena, .secrets = secrets, .variables = variables, .vars = value_object(arena)};
    return write_document(&draft, access, spec);
}
