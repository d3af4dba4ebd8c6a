#include "infer/given/recording.h"

#include "base/file.h"
#include "base/map.h"
#include "data/yaml.h"
#include "infer/given/readers.h"
#include "model/secrets.h"
#include "names/credential_names.h"

/* A shorter credential is looked for only as a whole value, since it is part of many a word. */
enum { SHORTEST_PART = 6, SOUGHT_LIMIT = 512 };

/* What must not be taken from a file. */
typedef struct {
    Arena *arena;
    Map texts;
} Withheld;

static void withhold(void *state, SecretKind kind, String text) {
    Withheld *withheld = state;
    if (kind != SECRET_HEADER_NAME && text.length > 0)
        map_put(withheld->arena, &withheld->texts, string_copy(withheld->arena, text), withheld);
}

static void withhold_members(Withheld *withheld, String holder, const Value *value) {
    VALUE_EACH_ITEM (item, value)
        withhold_members(withheld, holder, item);
    VALUE_EACH_MEMBER (member, value) {
        if (member_is_credential(holder, member->key))
            withhold(withheld, SECRET_GIVEN, value_as_string(member->value));
        withhold_members(withheld, member->key, member->value);
    }
}

static void withhold_call(Withheld *withheld, const RecordedCall *call) {
    const Secrets secrets = {.add = withhold, .state = withheld};
    String host = url_parts(call->origin).location;
    secrets_add_url(&secrets, call->origin);
    withhold(withheld, SECRET_GIVEN, string_slice(host, 0, string_find_last_byte(host, ':')));
    VALUE_EACH_MEMBER (header, call->headers) {
        String text = value_as_string(header->value);
        if (header_name_is_credential(header->key) && !string_ends_with(text, STRING(" ")))
            secrets_add_credential(&secrets, SECRET_GIVEN, text);
    }
    const Value *parts[] = {call->variables, call->query, call->body, call->answer};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        withhold_members(withheld, STRING(""), parts[i]);
}

static bool is_withheld(const Withheld *withheld, String text) {
    /* Every JWT starts with eyJ. A server may call any URL that it is sent. */
    if (map_get(&withheld->texts, text) || string_contains(text, STRING("eyJ")) ||
        string_contains(text, STRING("://")) || string_contains(text, STRING("{{")))
        return true;
    for (size_t i = 0; i < withheld->texts.count && i < SOUGHT_LIMIT; i++) {
        String part = withheld->texts.entries[i].key;
        if (part.length >= SHORTEST_PART && string_contains(text, part))
            return true;
    }
    return false;
}

static const Value *cleared(const Withheld *withheld, String holder, const Value *value) {
    if (value_count(value) == 0)
        return value_is(value, VALUE_STRING) && is_withheld(withheld, value->text) ? value_null()
                                                                                   : value;
    Value *copy = value_copy_shallow(withheld->arena, value);
    for (size_t i = 0; i < copy->count; i++) {
        if (copy->kind == VALUE_ARRAY) {
            copy->items[i] = cleared(withheld, holder, copy->items[i]);
            continue;
        }
        Member *member = &copy->members[i];
        member->value = member_is_credential(holder, member->key) && !value_count(member->value)
                            ? value_null()
                            : cleared(withheld, member->key, member->value);
    }
    return copy;
}

/* Of a credential's header, only the scheme stays. */
static const Value *cleared_headers(const Withheld *withheld, const Value *headers) {
    Arena *arena = withheld->arena;
    Value *kept = value_object(arena);
    VALUE_EACH_MEMBER (header, headers) {
        bool is_basic = string_starts_with(value_as_string(header->value), STRING("Basic "));
        value_add_member(arena, kept, header->key,
                         is_basic ? value_text(arena, "Basic")
                         : header_name_is_credential(header->key)
                             ? value_null()
                             : cleared(withheld, STRING(""), header->value));
    }
    return kept;
}

static void clear_secrets(Arena *arena, Recording *recording) {
    Withheld withheld = {.arena = arena};
    LIST_EACH (const String, secret, &recording->secrets)
        withhold(&withheld, SECRET_GIVEN, *secret);
    LIST_EACH (const RecordedCall, call, &recording->calls)
        withhold_call(&withheld, call);
    LIST_EACH (RecordedCall, call, &recording->calls) {
        Value *query = value_object_from(arena, call->query);
        for (size_t i = 0; i < query->count; i++)
            if (string_is(query->members[i].key, "key") || string_is(query->members[i].key, "sig"))
                query->members[i].value = value_null();
        call->query = cleared(&withheld, STRING(""), query);
        call->variables = cleared(&withheld, STRING(""), call->variables);
        call->body = cleared(&withheld, STRING(""), call->body);
        call->headers = cleared_headers(&withheld, call->headers);
        LIST_EACH (const char *, segment, &call->segments)
            if (strlen(*segment) >= SHORTEST_PART && is_withheld(&withheld, string_of(*segment)))
                *segment = "{id}";
    }
    recording->secrets = (StringList){0};
}

/* Postman's own API hands a collection out inside an envelope. */
static const Value *read_document(Arena *arena, const char *name, String text, Error *error) {
    const Value *document = document_parse(arena, source_create(arena, name, text), error);
    return value_get(document, "collection") ? value_get(document, "collection") : document;
}

static bool find_kind(const Value *document, RecordingKind *kind) {
    *kind = value_get(document, "log")      ? RECORDING_HAR
            : value_get(document, "arazzo") ? RECORDING_ARAZZO
                                            : RECORDING_POSTMAN;
    return *kind == RECORDING_ARAZZO ||
           value_is(*kind == RECORDING_HAR ? value_get(value_get(document, "log"), "entries")
                                           : value_get(document, "item"),
                    VALUE_ARRAY);
}

bool recording_is_in(Arena *arena, const char *name, String text) {
    RecordingKind kind;
    return find_kind(read_document(arena, name, text, &(Error){.arena = arena}), &kind);
}

static bool check_kind(const char *name, const Value *document, RecordingKind *kind, Error *error) {
    const char *shown = text_quote(error->arena, name);
    String version = value_spelling(value_get(document, "arazzo"));
    if (find_kind(document, kind))
        return *kind != RECORDING_ARAZZO || string_starts_with(version, STRING("1.")) ||
               error_fail(error, "%s is of Arazzo %s, and only version 1 can be read", shown,
                          string_quote(error->arena, version));
    error_fail(error, "%s is not a HAR recording, a Postman collection or an Arazzo description",
               shown);
    if (value_get(document, "requests"))
        error_hint(error, "if it is a collection of version 1, export it again as 2.1");
    else if (value_get(document, "values"))
        error_hint(error, "it looks like a Postman environment; give its values with --set");
    else if (value_get(document, "openapi") || value_get(document, "swagger"))
        error_hint(error, "it is an OpenAPI document, which aat fuzz takes as its argument");
    return false;
}

const Recording *recording_parse(Arena *arena, const char *name, String text, Error *error) {
    static void (*const readers[])(Arena *, const Value *,
                                   Recording *) = {[RECORDING_HAR] = har_read,
                                                   [RECORDING_POSTMAN] = postman_read,
                                                   [RECORDING_ARAZZO] = arazzo_read};
    Recording *recording = ARENA_NEW(arena, Recording);
    recording->name = name;
    size_t first = error->problems.count;
    const Value *document = read_document(arena, name, text, error);
    /* An error shows its line, which may be the whole file, with its credentials. */
    for (size_t i = first; i < error->problems.count; i++)
        error->problems.items[i].location.source =
            arena_duplicate(arena, &(Source){.name = name, .text = STRING("")}, sizeof(Source));
    if (!document || !check_kind(name, document, &recording->kind, error))
        return NULL;
    readers[recording->kind](arena, document, recording);
    if (recording->calls.count == 0) {
        error_fail(error, "%s holds no call to an API%s", text_quote(arena, name),
                   recording->kind == RECORDING_HAR ? " that succeeded" : "");
        return NULL;
    }
    clear_secrets(arena, recording);
    return recording;
}
