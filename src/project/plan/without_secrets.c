#include "project/plan/without_secrets.h"

#include "names/credential_names.h"
#include "names/words.h"

typedef struct {
    Arena *arena;
    const Secrets *secrets;
} Cleaner;

/* clientSecret becomes AAT_CLIENT_SECRET. */
static const char *variable_of_words(Arena *arena, String name) {
    const char *variable = "AAT";
    StringList words = name_words(arena, name);
    LIST_EACH (const String, word, &words)
        variable = credential_variable(arena, text_format(arena, "%s_", variable), *word);
    return variable;
}

/* Everything here is a copy of our own. */
static Value *part_of(const Value *object, const char *key) {
    return (Value *)value_get(object, key);
}

static bool holds_secret(const Cleaner *cleaner, const Value *value) {
    return value_has_text(value) &&
           secrets_hide_given(cleaner->arena, cleaner->secrets, value->text).bytes !=
               value->text.bytes;
}

/* With a `variable`, a value that holds a secret is read from it; else it is redacted. */
static const Value *cleaned(const Cleaner *cleaner, const Value *value, const char *variable) {
    Arena *arena = cleaner->arena;
    if (holds_secret(cleaner, value))
        return value_string(arena, variable && !string_contains(value->text, STRING("{{"))
                                       ? string_format(arena, "{{env.%s}}", variable)
                                       : secrets_hide_given(arena, cleaner->secrets, value->text));
    if (value_count(value) == 0)
        return value;
    Value *copy = value_copy_shallow(arena, value);
    for (size_t i = 0; i < copy->count; i++) {
        String name =
            copy->kind == VALUE_ARRAY ? string_format(arena, "%zu", i + 1) : copy->members[i].key;
        const char *inner =
            variable ? credential_variable(arena, text_format(arena, "%s_", variable), name) : NULL;
        value_set_child(copy, i, cleaned(cleaner, value_child(value, i), inner));
    }
    return copy;
}

static void clean_member(const Cleaner *cleaner, const Value *object, const char *key,
                         const char *variable) {
    if (value_get(object, key))
        value_set(cleaner->arena, (Value *)object, string_of(key),
                  cleaned(cleaner, value_get(object, key), variable));
}

static void clean_step(const Cleaner *cleaner, const Value *step) {
    Arena *arena = cleaner->arena;
    const Value *id = value_get(step, value_get(step, "id") ? "id" : "node");
    const char *name = string_to_text(arena, value_as_string(id));
    VALUE_EACH_MEMBER (member, value_get(step, "values")) {
        const char *input = string_to_text(arena, member->key);
        const char *variable = variable_of_words(arena, string_format(arena, "%s %s", name, input));
        if (!value_is(member->value, VALUE_OBJECT)) {
            clean_member(cleaner, value_get(step, "values"), input, variable);
            continue;
        }
        bool is_raw = value_is_true(value_get(member->value, "raw"));
        clean_member(cleaner, member->value, "value", is_raw ? NULL : variable);
        clean_member(cleaner, member->value, "pool", variable);
    }
    clean_member(cleaner, step, "rawBody", NULL);
    size_t place = 0;
    VALUE_EACH_ITEM (assertion, value_get(step, "assertions")) {
        clean_member(
            cleaner, assertion, "value",
            variable_of_words(arena, string_format(arena, "%s expected %zu", name, ++place)));
        clean_member(cleaner, assertion, "expr", NULL);
    }
    VALUE_EACH_ITEM (mutation, value_get(step, "mutations")) {
        clean_member(cleaner, mutation, "set", NULL);
        clean_member(cleaner, mutation, "rawBody", NULL);
    }
    VALUE_EACH_ITEM (pinned, value_get(value_get(step, "fuzz"), "pinned")) {
        clean_member(cleaner, pinned, "value", NULL);
        VALUE_EACH_ITEM (patch, value_get(pinned, "patch"))
            clean_member(cleaner, patch, "value", NULL);
    }
}

const Value *plan_without_secrets(Arena *arena, const Value *document, const Secrets *secrets) {
    const Cleaner cleaner = {.arena = arena, .secrets = secrets};
    document = value_copy(arena, document);
    Value *auth = part_of(document, "auth"), *credentials = part_of(auth, "credentials");
    VALUE_EACH_MEMBER (entry, credentials)
        if (auth_entry_is_secret(string_to_text(arena, entry->key)) &&
            value_is_text(value_get(entry->value, "source"), "literal"))
            value_set(arena, credentials, entry->key,
                      secret_variable_encode(arena, variable_of_words(arena, entry->key)));
    clean_member(&cleaner, auth, "tokenUrl", NULL);
    clean_member(&cleaner, auth, "extraParams", NULL);

    Value *headers = part_of(document, "headers");
    VALUE_EACH_MEMBER (header, headers)
        if (holds_secret(&cleaner, header->value))
            value_set(
                arena, headers, header->key,
                secret_variable_encode(arena, credential_variable(arena, "AAT_", header->key)));

    const Value *execution = value_get(document, "execution");
    VALUE_EACH_ITEM (step, value_get(execution, "steps"))
        clean_step(&cleaner, step);
    VALUE_EACH_ITEM (step, value_get(execution, "verification"))
        clean_step(&cleaner, step);
    return document;
}
