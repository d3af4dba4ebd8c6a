#include "model/secrets.h"

#include "base/encoding.h"
#include "names/credential_names.h"
#include "names/words.h"

/* Under a name that says nothing, a shorter value is a setting: v=2, format=json, X-Debug: true.
 * Hiding it everywhere would hide IDs and plain words. */
#define SHORTEST_UNNAMED_SECRET 6
/* Longer than people's user names, and shorter than keys. */
#define SHORTEST_KEY_AS_USER 16
#define LONGEST_PLAIN_WORD 12
#define LONGEST_NAME 64

#define AUTH_SCHEMES "bearer basic token digest apikey jwt oauth negotiate dpop"
#define COOKIE_ATTRIBUTES "path domain expires max-age samesite priority"

bool given_value_is_secret(String name, String value) {
    return value.length > 0 && !header_name_is_plain(name) &&
           (value.length >= SHORTEST_UNNAMED_SECRET || name_may_be_credential(name));
}

bool user_name_is_secret(String user, String password) {
    bool is_address = string_contains(user, STRING("@")) || string_contains(user, STRING("%40"));
    return user.length > 0 && !is_address &&
           (password.length == 0 || user.length >= SHORTEST_KEY_AS_USER);
}

/* As it is written and as the server reads it. */
static void add_escaped(Arena *scratch, const Secrets *secrets, SecretKind kind, String text) {
    secrets_add(secrets, kind, text);
    secrets_add(secrets, kind, percent_decode(scratch, text, false));
    secrets_add(secrets, kind, percent_decode(scratch, text, true));
}

static String unquoted(String text) {
    bool is_quoted = text.length > 1 && text.bytes[0] == '"' && text.bytes[text.length - 1] == '"';
    return is_quoted ? string_slice(text, 1, text.length - 1) : text;
}

static void add_pairs(Arena *scratch, const Secrets *secrets, SecretKind kind, String text,
                      char separator) {
    for (String pair, name, value; text.bytes && string_next_piece(&text, separator, &pair);) {
        if (!string_cut(string_trim(pair), '=', &name, &value) && separator == '&') {
            value = name;
            name = STRING("");
        }
        value = unquoted(value);
        bool is_attribute =
            separator == ';' && word_is_one_of(string_lower(scratch, name), COOKIE_ATTRIBUTES);
        if (!is_attribute && given_value_is_secret(name, value))
            add_escaped(scratch, secrets, kind, value);
    }
}

static void add_basic(Arena *scratch, const Secrets *secrets, SecretKind kind, String encoded) {
    String pair, user, password;
    if (!base64_decode(scratch, encoded, &pair) || !string_cut(pair, ':', &user, &password))
        return;
    secrets_add(secrets, kind, password);
    if (user_name_is_secret(user, password))
        secrets_add(secrets, kind, user);
}

/* The = that pads base64 makes no pair. */
static bool has_pairs(String text) {
    size_t mark = string_find_byte(text, '=', 0);
    return mark != NOT_FOUND && mark + 1 < text.length && text.bytes[mark + 1] != '=';
}

void secrets_add_credential(const Secrets *secrets, SecretKind kind, String value) {
    Arena *scratch = arena_create();
    String scheme, rest;
    if (string_cut(value, ' ', &scheme, &rest) && http_is_token(scheme)) {
        rest = string_trim(rest);
        if (word_is_one_of(string_lower(scratch, scheme), AUTH_SCHEMES))
            value = rest;
        else if (rest.length >= SHORTEST_KEY_AS_USER)
            secrets_add_credential(
                secrets, kind, string_slice(rest, string_find_last_byte(rest, ' ') + 1, NOT_FOUND));
        if (string_is_fold(scheme, "Basic"))
            add_basic(scratch, secrets, kind, rest);
    }
    secrets_add(secrets, kind, value);
    if (has_pairs(value))
        add_pairs(scratch, secrets, kind, value, string_contains(value, STRING(";")) ? ';' : ',');
    arena_destroy(scratch);
}

void secrets_add_header(const Secrets *secrets, Header header) {
    if (!header_name_is_plain(header.name))
        secrets_add(secrets, SECRET_HEADER_NAME, header.name);
    if (given_value_is_secret(header.name, header.value))
        secrets_add_credential(secrets, SECRET_GIVEN, header.value);
}

static bool is_plain_word(String text) {
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] < 'a' || text.bytes[i] > 'z')
            return false;
    return text.length <= LONGEST_PLAIN_WORD;
}

void secrets_add_file_headers(const Secrets *secrets, const Headers *headers) {
    LIST_EACH (const Header, header, headers)
        if (header_name_is_credential(header->name) ||
            (given_value_is_secret(header->name, header->value) && !is_plain_word(header->value)))
            secrets_add_header(secrets, *header);
}

void secrets_add_query(const Secrets *secrets, String query) {
    Arena *scratch = arena_create();
    add_pairs(scratch, secrets, SECRET_GIVEN, query, '&');
    arena_destroy(scratch);
}

void secrets_add_url(const Secrets *secrets, String url) {
    Arena *scratch = arena_create();
    UrlParts parts = url_parts(url);
    add_escaped(scratch, secrets, SECRET_GIVEN, parts.password);
    add_escaped(scratch, secrets, SECRET_GIVEN, parts.path_key);
    if (user_name_is_secret(parts.user, parts.password))
        add_escaped(scratch, secrets, SECRET_GIVEN, parts.user);
    if (parts.userinfo.length > 0) {
        /* What the Authorization header carries. */
        String pair =
            string_concat(scratch, string_concat(scratch, parts.user, STRING(":")), parts.password);
        secrets_add(secrets, SECRET_GIVEN,
                    base64_encode(scratch, percent_decode(scratch, pair, false)));
    }
    secrets_add_query(secrets, parts.query);
    arena_destroy(scratch);
}

static void add_basic_auth(const Secrets *secrets, const Auth *auth) {
    Arena *scratch = arena_create();
    String user = string_of(secret_read(auth_credential(auth, "username"), NULL));
    String password = string_of(secret_read(auth_credential(auth, "password"), NULL));
    secrets_add_credential(secrets, SECRET_GIVEN, basic_authorization(scratch, user, password));
    arena_destroy(scratch);
}

void secrets_add_auth(const Secrets *secrets, const Auth *auth) {
    if (!auth)
        return;
    LIST_EACH (const SecretReference, reference, &auth->credentials)
        if (auth_entry_is_secret(reference->name))
            secrets_add_credential(secrets, SECRET_GIVEN, string_of(secret_read(reference, NULL)));
    LIST_EACH (const Header, parameter, &auth->extra_params)
        if (name_may_be_credential(parameter->name))
            secrets_add(secrets, SECRET_GIVEN, parameter->value);
    if (auth->type == AUTH_BASIC)
        add_basic_auth(secrets, auth);
    secrets_add_url(secrets, string_of(auth->token_url));
    if (auth_header_name(auth))
        secrets_add(secrets, SECRET_HEADER_NAME, string_of(auth_header_name(auth)));
}

static String name_before(String text, size_t end) {
    size_t start = end;
    while (start > 0 && end - start < LONGEST_NAME && ascii_is_word(text.bytes[start - 1], "_-"))
        start--;
    return string_slice(text, start, end);
}

static String text_until(String text, size_t start, const char *ends) {
    size_t end = start;
    while (end < text.length && !ascii_is_one_of(text.bytes[end], ends))
        end++;
    return string_slice(text, start, end);
}

/* The value that the `=`, `:` or `>` at `at` introduces, if a credential's name comes before it. */
static String named_value(String text, size_t at) {
    char mark = text.bytes[at];
    if (mark == ':' && text.bytes[at - 1] != '"')
        return STRING("");
    String name = name_before(text, mark == ':' ? at - 1 : at);
    bool opens_element = name.bytes > text.bytes && name.bytes[-1] == '<';
    if (name.length == 0 || (mark == '>' && !opens_element) || !name_is_credential(name))
        return STRING("");
    if (mark == '>')
        return string_trim(text_until(text, at + 1, "<"));
    size_t start = at + 1;
    while (mark == ':' && start < text.length && ascii_is_space(text.bytes[start]))
        start++;
    if (start < text.length && text.bytes[start] == '"')
        return text_until(text, start + 1, "\"\n");
    return mark == '=' ? text_until(text, start, "&;,#\"'<> \t\r\n") : STRING("");
}

void secrets_find_in_text(String text, SecretVisitor *visit, void *state) {
    for (size_t at = 1; at < text.length; at++) {
        char c = text.bytes[at];
        if (c != '=' && c != ':' && c != '>')
            continue;
        String value = string_starts_with(string_slice(text, at, NOT_FOUND), STRING("://"))
                           ? url_parts(text_until(text, at + 3, "/\"'<> \t\r\n")).password
                           : named_value(text, at);
        if (value.length > 0)
            visit(state, value);
    }
}
