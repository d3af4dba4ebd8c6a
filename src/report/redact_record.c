/* Where in a record secrets may be. Containers are copied only along the way to a change. */
#include "base/encoding.h"
#include "model/curl_line.h"
#include "report/redactor_internal.h"

typedef enum {
    PART_RECORD,      /* our own keys, which say what their values are */
    PART_DATA,        /* a user's or a server's keys, which say nothing */
    PART_NAME,        /* an ID or a word of ours, or a list of them */
    PART_HEADERS,     /* name -> value */
    PART_CREDENTIALS, /* name -> reference */
    PART_REFERENCE,   /* {source, var, value} */
    PART_HIDDEN,
    PART_BODY_BASE64,
} Part;

typedef struct {
    String key;
    Part part;
} KeyRule;

#define RULE(key, part)                                                                            \
    { {key, sizeof(key) - 1}, part }

/* clang-format off */
/* Looked up for every container, so the commonest come first. */
static const KeyRule container_rules[] = {
    RULE("headers", PART_HEADERS), RULE("body", PART_DATA), RULE("inputs", PART_DATA),
    RULE("outputs", PART_DATA), RULE("value", PART_DATA), RULE("values", PART_DATA),
    RULE("rawValue", PART_DATA), RULE("finalValue", PART_DATA), RULE("sortValue", PART_DATA),
    RULE("tried", PART_DATA), RULE("set", PART_DATA), RULE("grpcDetails", PART_DATA),
    RULE("extraParams", PART_DATA), RULE("trailers", PART_HEADERS),
    RULE("credentials", PART_CREDENTIALS),
};

/* Looked up only for a string that holds a secret. */
static const char *const name_keys[] = {
    "id", "runId", "batchId", "stepId", "node", "target", "cause", "operation", "operationId",
    "name", "input", "inputName", "selectionName", "sourceNode", "sourceField", "field",
    "sortField", "fromStep", "fromInput", "fromOutput", "dependsOn", "cleanupFor", "releasedBy",
    "fuzzSetup", "stoppedAt", "goal", "planName", "duplicateOf", "permutation", "layer", "layers",
    "layerGroups", "environment", "version", "graphVersion", "toolVersion", "timestamp",
    "startTime", "method", "protocol", "grpcCode", "outcome", "mode", "judgedAs", "oasValidation",
    "strategy", "finding", "found", "fail", "setup", "scope", "category", "action", "retriedOn",
    "repeatStop", "source", "type", "where", "op", "path", "rulePath", "runOn", "grantType",
};
/* clang-format on */

typedef struct {
    Arena *arena;
    const Redactor *redactor;
} Walk;

static bool is_name_key(String key) {
    for (size_t i = 0; i < COUNT_OF(name_keys); i++)
        if (string_is(key, name_keys[i]))
            return true;
    return false;
}

static Part part_of_record_member(const Member *member) {
    if (value_is(member->value, VALUE_STRING))
        return string_equal(member->key, STRING("bodyBase64")) ? PART_BODY_BASE64 : PART_RECORD;
    if (value_is(member->value, VALUE_NUMBER))
        return string_is(member->key, "value") || string_ends_with(member->key, STRING("Value"))
                   ? PART_DATA
                   : PART_NAME;
    if (value_count(member->value) > 0)
        for (size_t i = 0; i < COUNT_OF(container_rules); i++)
            if (member->key.length == container_rules[i].key.length &&
                member->key.bytes[0] == container_rules[i].key.bytes[0] &&
                string_equal(member->key, container_rules[i].key))
                return container_rules[i].part;
    return PART_RECORD;
}

static Part part_of_member(const Walk *walk, Part parent, const Member *member) {
    switch (parent) {
    case PART_RECORD:
        return part_of_record_member(member);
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

static String redact_base64(const Walk *walk, String text) {
    String bytes;
    if (!base64_decode(walk->arena, text, &bytes))
        return redactor_locked_string(walk->arena, walk->redactor, text);
    String clean = redactor_locked_string(walk->arena, walk->redactor, bytes);
    return clean.bytes == bytes.bytes ? text : base64_encode(walk->arena, clean);
}

static const Value *redact_scalar(const Walk *walk, Part part, const Value *value) {
    if (value->kind == VALUE_NUMBER && part == PART_DATA &&
        redactor_locked_hides_number(walk->redactor, value->text))
        return value_string(walk->arena, STRING(REDACTED));
    if (value->kind != VALUE_STRING || part == PART_NAME)
        return value;
    String text = value->text;
    String clean = part == PART_BODY_BASE64
                       ? redact_base64(walk, text)
                       : redactor_locked_string(walk->arena, walk->redactor, text);
    return clean.bytes == text.bytes ? value : value_string(walk->arena, clean);
}

static const Value *redact_part(const Walk *walk, Part part, const Value *value);

static const Value *redact_array(const Walk *walk, Part part, const Value *array) {
    Value *copy = NULL;
    for (size_t i = 0; i < array->count; i++) {
        const Value *clean = redact_part(walk, part, array->items[i]);
        if (clean == array->items[i])
            continue;
        if (!copy)
            copy = value_copy_shallow(walk->arena, array);
        copy->items[i] = clean;
    }
    return copy ? copy : array;
}

static const Value *redact_object(const Walk *walk, Part part, const Value *object) {
    Value *copy = NULL;
    for (size_t i = 0; i < object->count; i++) {
        const Member *member = &object->members[i];
        if ((part == PART_RECORD || part == PART_DATA) && member->value->kind < VALUE_NUMBER)
            continue;
        const Value *clean = redact_part(walk, part_of_member(walk, part, member), member->value);
        if (clean != member->value && part == PART_RECORD && clean->kind != VALUE_OBJECT &&
            is_name_key(member->key))
            clean = redact_part(walk, PART_NAME, member->value);
        if (clean == member->value)
            continue;
        if (!copy)
            copy = value_copy_shallow(walk->arena, object);
        copy->members[i].value = clean;
    }
    return copy ? copy : object;
}

static const Value *redact_part(const Walk *walk, Part part, const Value *value) {
    if (!value)
        return NULL;
    if (part == PART_HIDDEN)
        return value_string(walk->arena, STRING(REDACTED));
    if (value->kind == VALUE_OBJECT)
        return redact_object(walk, part == PART_NAME ? PART_RECORD : part, value);
    return value->kind == VALUE_ARRAY ? redact_array(walk, part, value)
                                      : redact_scalar(walk, part, value);
}

static const Value *redact_whole(Arena *arena, Redactor *redactor, Part part, const Value *value) {
    redactor_lock(redactor);
    value = redact_part(&(Walk){arena, redactor}, part, value);
    redactor_unlock(redactor);
    return value;
}

const Value *redact_data(Arena *arena, Redactor *redactor, const Value *data) {
    return redact_whole(arena, redactor, PART_DATA, data);
}

const Value *redact_record(Arena *arena, Redactor *redactor, const Value *record) {
    return redact_whole(arena, redactor, PART_RECORD, record);
}
