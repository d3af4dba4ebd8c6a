#include "infer/access.h"

#include "names/words.h"

bool header_is_credential(Arena *arena, const OpenApi *spec, String name) {
    const char *words = words_of(arena, name);
    if (words_use(words, "authorization auth cookie token key apikey secret session password") &&
        !words_use(words, "idempotency"))
        return true;
    const Value *root = spec ? spec->root : NULL;
    const Value *schemes = value_get(value_get(root, "components"), "securitySchemes");
    VALUE_EACH_MEMBER (scheme, schemes ? schemes : value_get(root, "securityDefinitions"))
        if (string_equal_fold(value_as_string(value_get(scheme->value, "name")), name))
            return true;
    return false;
}

/* The same name as in a cause's curl line, so that one export serves both. */
static const char *variable_for(Arena *arena, const char *prefix, String header) {
    Buffer name = {.arena = arena};
    buffer_add_text(&name, prefix);
    for (size_t i = 0; i < header.length; i++) {
        char c = header.bytes[i];
        buffer_add_byte(&name, ascii_is_letter(c) || ascii_is_digit(c) ? ascii_upper(c) : '_');
    }
    return buffer_text(&name);
}

static const Value *auth_block(Arena *arena, const Header *header, const char *prefix,
                               NameList *variables) {
    Value *block = value_object(arena), *credentials = value_object(arena);
    Value *key = value_object(arena);
    value_add_text(arena, key, "source", variables ? "env" : "literal");
    if (variables) {
        const char *variable = variable_for(arena, prefix, header->name);
        value_add_text(arena, key, "var", variable);
        LIST_PUSH(arena, variables, variable);
    } else {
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
    Value *block = value_object(arena), *headers = value_object(arena), *vars = value_object(arena);
    const Header *credential = main_credential(arena, access, spec);
    value_add_text(arena, block, "environment", ACCESS_ENVIRONMENT);
    value_add_text(arena, block, "apiBaseUrl", access->url);
    LIST_EACH (const Header, header, &access->headers) {
        String value = header->value;
        if (header == credential)
            continue;
        /* An environment has one auth block, so a further secret is left for --var to give. */
        if (variables && header_is_credential(arena, spec, header->name)) {
            const char *variable = variable_for(arena, "", header->name);
            value_add(arena, vars, variable, value_text(arena, ""));
            value = string_format(arena, "${%s}", variable);
        }
        value_add_member(arena, headers, header->name, value_string(arena, value));
    }
    value_add(arena, block, "headers", headers->count > 0 ? headers : NULL);
    if (credential)
        value_add(arena, block, "auth", auth_block(arena, credential, "AAT_", variables));
    if (access->other_headers.count > 0)
        value_add(arena, block, "otherAuth",
                  auth_block(arena, access->other_headers.items, "AAT_OTHER_", variables));
    if (access->interval > 0) {
        Value *settings = value_object(arena);
        value_add_text(arena, settings, "minRequestInterval",
                       text_format(arena, "%lldus", (long long)(access->interval / MICROSECOND)));
        value_add(arena, block, "settings", settings);
    }
    return vars->count > 0 ? as_multiple(arena, block, vars) : block;
}
