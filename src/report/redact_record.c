/* Where in a record or a document secrets may be. The containers of a Value are copied only along
 * the way to a change. */
#include "base/encoding.h"
#include "model/curl_line.h"
#include "report/redactor_internal.h"

typedef enum {
    PART_DOCUMENT,    /* our own keys, which say what their values are */
    PART_DATA,        /* a user's or a server's keys, which say nothing */
    PART_NAME,        /* an ID or a word of ours, or a list of them */
    PART_HEADERS,     /* name -> value */
    PART_CREDENTIALS, /* name -> reference */
    PART_REFERENCE,   /* {source, var, value} */
    PART_HIDDEN,
} RecordPart;

/* The keys of a document that hold data, and those that hold a name. */
static const char *const data_keys[] = {"body",   "inputs", "outputs",     "value",
                                        "values", "set",    "extraParams", NULL};
static const char *const name_keys[] = {
    "id",     "stepId",      "node",      "operation",    "operationId", "name",      "input",
    "field",  "sortField",   "fromInput", "dependsOn",    "releasedBy",  "stoppedAt", "goal",
    "layers", "environment", "version",   "graphVersion", "method",      "protocol",  "outcome",
    "mode",   "strategy",    "found",     "fail",         "scope",       "category",  "source",
    "type",   "where",       "op",        "path",         "runOn",       "grantType", NULL};

typedef struct {
    Arena *arena;
    const Redactor *redactor;
} RecordWalk;

static RecordPart part_of_document_member(const Member *member) {
    if (value_is(member->value, VALUE_NUMBER))
        return string_is(member->key, "value") || string_ends_with(member->key, STRING("Value"))
                   ? PART_DATA
                   : PART_NAME;
    if (value_count(member->value) == 0)
        return PART_DOCUMENT;
    return string_is(member->key, "headers")         ? PART_HEADERS
           : string_is(member->key, "credentials")   ? PART_CREDENTIALS
           : string_is_among(member->key, data_keys) ? PART_DATA
                                                     : PART_DOCUMENT;
}

static RecordPart part_of_member(const RecordWalk *walk, RecordPart parent, const Member *member) {
    switch (parent) {
    case PART_DOCUMENT:
        return part_of_document_member(member);
    case PART_HEADERS:
        if (value_is(member->value, VALUE_OBJECT))
            return PART_REFERENCE;
        return redactor_locked_hides_header(walk->redactor, member->key) ? PART_HIDDEN : PART_DATA;
    case PART_CREDENTIALS:
        return value_is(member->value, VALUE_OBJECT) ? PART_REFERENCE : PART_HIDDEN;
    case PART_REFERENCE:
        return string_is(member->key, "value") ? PART_HIDDEN : PART_NAME;
    default:
        return PART_DATA;
    }
}

static const Value *redact_scalar(const RecordWalk *walk, RecordPart part, const Value *value) {
    if (value->kind == VALUE_NUMBER && part == PART_DATA &&
        redactor_locked_hides_number(walk->redactor, value->text))
        return value_string(walk->arena, STRING(REDACTED));
    if (value->kind != VALUE_STRING || part == PART_NAME)
        return value;
    String text = value->text, clean = redactor_locked_string(walk->arena, walk->redactor, text);
    return clean.bytes == text.bytes ? value : value_string(walk->arena, clean);
}

static const Value *redact_part(const RecordWalk *walk, RecordPart part, const Value *value);

static const Value *redact_array(const RecordWalk *walk, RecordPart part, const Value *array) {
    Value *copy = NULL;
    for (size_t i = 0; i < array->count; i++)
        value_replace_child(walk->arena, array, &copy, i, redact_part(walk, part, array->items[i]));
    return copy ? copy : array;
}

static const Value *redact_object(const RecordWalk *walk, RecordPart part, const Value *object) {
    Value *copy = NULL;
    for (size_t i = 0; i < object->count; i++) {
        const Member *member = &object->members[i];
        if ((part == PART_DOCUMENT || part == PART_DATA) && member->value->kind < VALUE_NUMBER)
            continue;
        const Value *clean = redact_part(walk, part_of_member(walk, part, member), member->value);
        if (clean != member->value && part == PART_DOCUMENT && clean->kind != VALUE_OBJECT &&
            string_is_among(member->key, name_keys))
            clean = redact_part(walk, PART_NAME, member->value);
        value_replace_child(walk->arena, object, &copy, i, clean);
    }
    return copy ? copy : object;
}

static const Value *redact_part(const RecordWalk *walk, RecordPart part, const Value *value) {
    if (!value)
        return NULL;
    if (part == PART_HIDDEN)
        return value_string(walk->arena, STRING(REDACTED));
    if (value->kind == VALUE_OBJECT)
        return redact_object(walk, part == PART_NAME ? PART_DOCUMENT : part, value);
    return value->kind == VALUE_ARRAY ? redact_array(walk, part, value)
                                      : redact_scalar(walk, part, value);
}

static const Value *redact_whole(Arena *arena, Redactor *redactor, RecordPart part,
                                 const Value *value) {
    redactor_lock(redactor);
    value = redact_part(&(RecordWalk){arena, redactor}, part, value);
    redactor_unlock(redactor);
    return value;
}

const Value *redact_data(Arena *arena, Redactor *redactor, const Value *data) {
    return redact_whole(arena, redactor, PART_DATA, data);
}

const Value *redact_document(Arena *arena, Redactor *redactor, const Value *document) {
    return redact_whole(arena, redactor, PART_DOCUMENT, document);
}

static String redact_base64(const RecordWalk *walk, String text) {
    String bytes;
    if (!base64_decode(walk->arena, text, &bytes))
        return redactor_locked_string(walk->arena, walk->redactor, text);
    String clean = redactor_locked_string(walk->arena, walk->redactor, bytes);
    return clean.bytes == bytes.bytes ? text : base64_encode(walk->arena, clean);
}

static const char *redact_member_text(const RecordWalk *walk, const RecordKey *key,
                                      const char *text) {
    if (!text || !*text)
        return NULL;
    return key->traits & OUR_WORD
               ? text
               : redactor_locked_string(walk->arena, walk->redactor, string_of(text)).bytes;
}

static void redact_members(const RecordWalk *walk, const RecordType *type, char *record);

/* Copies `count` records, and points `member` at the copies. */
static void redact_nested(const RecordWalk *walk, const RecordType *type, char *member,
                          size_t count) {
    char *records;
    memcpy((void *)&records, member, sizeof records);
    if (!records || count == 0)
        return;
    records = arena_duplicate(walk->arena, records, count * type->size);
    memcpy(member, (const void *)&records, sizeof records);
    for (size_t i = 0; i < count; i++)
        redact_members(walk, type, records + i * type->size);
}

static void redact_member(const RecordWalk *walk, const RecordKey *key, char *member) {
    switch (key->kind) {
    case KEY_FLAG:
    case KEY_COUNT:
        break;
    case KEY_TEXT:
        *(const char **)member = redact_member_text(walk, key, *(const char **)member);
        break;
    case KEY_STRING: {
        String *text = (String *)member;
        if (text->length > 0 && !(key->traits & OUR_WORD))
            *text = key->traits & HOLDS_BASE64
                        ? redact_base64(walk, *text)
                        : redactor_locked_string(walk->arena, walk->redactor, *text);
        break;
    }
    case KEY_VALUE: {
        RecordPart part = key->traits & HOLDS_HEADERS ? PART_HEADERS
                          : key->traits & HOLDS_PLAN  ? PART_DOCUMENT
                                                      : PART_DATA;
        if (!(key->traits & OUR_WORD))
            *(const Value **)member = redact_part(walk, part, *(const Value **)member);
        break;
    }
    case KEY_NAMES: {
        NameList clean = {0};
        LIST_EACH (const char *const, name, (const NameList *)member)
            LIST_PUSH(walk->arena, &clean, string_of(redact_member_text(walk, key, *name)).bytes);
        *(NameList *)member = clean;
        break;
    }
    case KEY_POINTER:
        redact_nested(walk, key->type, member, 1);
        break;
    case KEY_LIST:
        redact_nested(walk, key->type, member, record_list_at(member).count);
        break;
    case KEY_EMBEDDED:
        redact_members(walk, key->type, member);
    }
}

static void redact_members(const RecordWalk *walk, const RecordType *type, char *record) {
    RECORD_EACH_KEY (key, type)
        redact_member(walk, key, record + key->offset);
}

void *redact_record(Arena *arena, Redactor *redactor, const RecordType *type, const void *record) {
    if (!record)
        return NULL;
    char *copy = arena_duplicate(arena, record, type->size);
    redactor_lock(redactor);
    redact_members(&(RecordWalk){arena, redactor}, type, copy);
    redactor_unlock(redactor);
    return copy;
}
