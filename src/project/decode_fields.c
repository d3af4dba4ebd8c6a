/* The Decode functions that any table may name. */
#include "project/decode.h"

#include "base/file.h"
#include "base/map.h"
#include "data/number.h"
#include "lang/predicate.h"
#include "model/http.h"
#include "model/status.h"

bool decode_string(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_scalar(decoder, value))
        return false;
    *(String *)target = string_copy(decoder->arena, value_spelling(value));
    return true;
}

bool decode_text(Decoder *decoder, const Value *value, void *target) {
    String text;
    if (!decode_string(decoder, value, &text))
        return false;
    if (strlen(text.bytes) != text.length)
        return decode_mismatch(decoder, value, "text without a NUL character");
    *(const char **)target = text.bytes;
    return true;
}

bool decode_filled_text(Decoder *decoder, const Value *value, void *target) {
    return value_is_text(value, "") || decode_text(decoder, value, target);
}

bool decode_unused_text(Decoder *decoder, const Value *value, void *target) {
    (void)target;
    return decode_expect_scalar(decoder, value);
}

bool decode_path(Decoder *decoder, const Value *value, void *target) {
    const char *path = NULL;
    if (!decode_text(decoder, value, &path))
        return false;
    if (*path)
        *(const char **)target =
            path_join(decoder->arena, decoder->directory ? decoder->directory : ".", path);
    return true;
}

static bool push_text(Decoder *decoder, const Value *value, Decode *decode, NameList *names) {
    const char *text = NULL;
    if (!decode(decoder, value, &text))
        return false;
    if (text)
        LIST_PUSH(decoder->arena, names, text);
    return true;
}

static bool push_texts(Decoder *decoder, const Value *value, Decode *decode, NameList *names) {
    if (!value_is(value, VALUE_ARRAY))
        return push_text(decoder, value, decode, names);
    bool good = true;
    VALUE_EACH_ITEM (item, value)
        good &= value_is_unset(item) || push_text(decoder, item, decode, names);
    return good;
}

bool decode_names(Decoder *decoder, const Value *value, void *target) {
    return decode_expect_list(decoder, value) && push_texts(decoder, value, decode_text, target);
}

bool decode_name_or_names(Decoder *decoder, const Value *value, void *target) {
    return push_texts(decoder, value, decode_text, target);
}

bool decode_paths(Decoder *decoder, const Value *value, void *target) {
    return push_texts(decoder, value, decode_path, target);
}

bool decode_boolean(Decoder *decoder, const Value *value, void *target) {
    static const char *const words[] = {"no", "yes", "off", "on", "n", "y"};
    if (value_is(value, VALUE_BOOLEAN)) {
        *(bool *)target = value->boolean;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (string_is_fold(value_as_string(value), words[i])) {
            *(bool *)target = i % 2 == 1;
            return true;
        }
    }
    decode_mismatch(decoder, value, "true or false");
    if (value_is_text(value, "true") || value_is_text(value, "false"))
        error_hint(decoder->error, "leave out the quotes");
    return false;
}

bool decode_integer(Decoder *decoder, const Value *value, void *target) {
    if (decoder->outline_only)
        return decode_expect_scalar(decoder, value);
    if (value_is(value, VALUE_NUMBER) && number_to_int64(value->text, target))
        return true;
    /* A variable can only be filled into a string. */
    if (value_is(value, VALUE_STRING) && string_to_int64(value->text, target))
        return true;
    bool is_huge = value_is(value, VALUE_NUMBER) && number_is_whole(value->text);
    return decode_mismatch(decoder, value, is_huge ? "a 64-bit integer" : "a whole number");
}

bool decode_count(Decoder *decoder, const Value *value, void *target) {
    int64_t count = 0;
    if (!decode_integer(decoder, value, &count))
        return false;
    if (count < 0)
        return decode_mismatch(decoder, value, "0 or more");
    *(int64_t *)target = count;
    return true;
}

bool decode_number(Decoder *decoder, const Value *value, void *target) {
    if (!value_is(value, VALUE_NUMBER))
        return decode_mismatch(decoder, value, "a number");
    return decode_any(decoder, value, target);
}

bool decode_duration(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_scalar(decoder, value))
        return false;
    String text = value_spelling(value);
    if (decoder->outline_only || text.length == 0 || duration_parse(text, target))
        return true;
    decode_mismatch(decoder, value, "a duration");
    return error_hint(decoder->error, "write a number and its unit, such as 250ms, 2s or 1m30s");
}

bool decode_any(Decoder *decoder, const Value *value, void *target) {
    (void)decoder;
    *(const Value **)target = value;
    return true;
}

bool decode_any_mapping(Decoder *decoder, const Value *value, void *target) {
    return decode_expect_mapping(decoder, value) && decode_any(decoder, value, target);
}

bool decode_any_list(Decoder *decoder, const Value *value, void *target) {
    return decode_expect_list(decoder, value) && decode_any(decoder, value, target);
}

bool decode_headers(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_mapping(decoder, value))
        return false;
    Headers *headers = target;
    bool good = true;
    VALUE_EACH_MEMBER (member, value) {
        Header header = {.name = string_copy(decoder->arena, member->key)};
        if (value_is_unset(member->value))
            continue;
        if (decode_member(decoder, member, decode_string, &header.value))
            LIST_PUSH(decoder->arena, headers, header);
        else
            good = false;
    }
    return good;
}

static bool decode_predicate_with(Decoder *decoder, const Value *value, PredicateStrings strings,
                                  const Predicate **predicate) {
    String text;
    if (!decode_string(decoder, value, &text))
        return false;
    if (text.length == 0)
        return true;
    *predicate = predicate_compile(decoder->arena, text, strings, value->location, decoder->error);
    return *predicate != NULL;
}

bool decode_predicate(Decoder *decoder, const Value *value, void *target) {
    return decode_predicate_with(decoder, value, PREDICATE_PLAIN, target);
}

bool decode_expanded_predicate(Decoder *decoder, const Value *value, void *target) {
    return decode_predicate_with(decoder, value, PREDICATE_EXPANDED, target);
}

bool decode_regex(Decoder *decoder, const Value *value, void *target) {
    Pattern *pattern = target;
    const char *text = NULL;
    if (!decode_text(decoder, value, &text))
        return false;
    if (!*text)
        return true;
    pattern->text = text;
    pattern->regex =
        regex_compile(decoder->arena, string_of(text), REGEX_RE2, value->location, decoder->error);
    return pattern->regex != NULL;
}

bool decode_choice(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_scalar(decoder, value))
        return false;
    String word = value_spelling(value);
    if (decoder->outline_only || word.length == 0)
        return true;
    const char *const *choices = decoder->field->detail;
    NameList valid = {0};
    for (unsigned i = 0; choices[i]; i++) {
        if (string_is(word, choices[i])) {
            memcpy(target, &i, sizeof i);
            return true;
        }
        if (*choices[i])
            LIST_PUSH(decoder->arena, &valid, choices[i]);
    }
    error_set(decoder->error, value->location, "unknown %s %s", decoder->key,
              string_quote(decoder->arena, word));
    return error_suggest(decoder->error, word, &valid);
}

bool decode_struct(Decoder *decoder, const Value *value, void *target) {
    return decode_shape(decoder, value, decoder->field->detail, target);
}

bool decode_pointer(Decoder *decoder, const Value *value, void *target) {
    const Shape *shape = decoder->field->detail;
    void *item = arena_alloc(decoder->arena, shape->size);
    memcpy(target, &item, sizeof item);
    return decode_shape(decoder, value, shape, item);
}

/* Every LIST has this layout. */
typedef LIST(char) AnyList;

bool decode_list(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_list(decoder, value))
        return false;
    const Shape *shape = decoder->field->detail;
    AnyList list = {arena_alloc_array(decoder->arena, value->count, shape->size), value->count,
                    value->count};
    memcpy(target, &list, sizeof list);
    bool good = true;
    for (size_t i = 0; i < value->count; i++)
        good &= decode_shape(decoder, value->items[i], shape, list.items + i * shape->size);
    return good;
}

bool decode_map(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_mapping(decoder, value))
        return false;
    bool good = true;
    VALUE_EACH_MEMBER (member, value) {
        void *item = NULL;
        good &= decode_member(decoder, member, decode_pointer, &item);
        map_put(decoder->arena, target, string_copy(decoder->arena, member->key), item);
    }
    return good;
}

static bool push_failure_status(Decoder *decoder, const Value *item, StatusPatterns *statuses) {
    StatusPattern pattern;
    if (decoder->outline_only)
        return decode_expect_scalar(decoder, item);
    if (!status_pattern_parse(item, &pattern) || pattern.low < 400) {
        decode_mismatch(decoder, item, "a list of failure statuses");
        return error_hint(decoder->error,
                          "write numbers from 400 to 599, 4xx, 5xx or gRPC names other than OK");
    }
    LIST_PUSH(decoder->arena, statuses, pattern);
    return true;
}

bool decode_failure_statuses(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_list(decoder, value))
        return false;
    if (value->count == 0 && !decoder->outline_only)
        return error_set(decoder->error, value->location, "\"%s\" must list at least one status",
                         decoder->key);
    bool good = true;
    VALUE_EACH_ITEM (item, value)
        good &= push_failure_status(decoder, item, target);
    return good;
}
