#include "fuzz/probes/readback_compare.h"

#include <math.h>

#include "base/clock.h"
#include "base/utf8.h"
#include "data/number.h"

#define MEMBER_LIMIT 2000
#define CUT_MINIMUM 4

static bool is_timestamp(const Value *value) {
    int64_t seconds = 0;
    return timestamp_parse(value_as_string(value), &seconds, NULL);
}

static const char *differ(Arena *arena, const char *path, const Value *before, const Value *after,
                          const Value *again);

static const char *members_differ(Arena *arena, const char *path, const Value *keys,
                                  const Value *before, const Value *after, const Value *again) {
    VALUE_EACH_MEMBER (member, keys) {
        const Value *old = value_lookup(before, member->key),
                    *now = value_lookup(after, member->key);
        if ((keys == before && now) || value_equal(old, now))
            continue;
        const char *inner = text_format(arena, "%s%s%s", path, path[0] ? "." : "",
                                        string_printable(arena, member->key));
        const char *found = differ(arena, inner, old, now, value_lookup(again, member->key));
        if (found)
            return found;
    }
    return NULL;
}

static const char *differ(Arena *arena, const char *path, const Value *before, const Value *after,
                          const Value *again) {
    if (value_is(before, VALUE_OBJECT) && value_is(after, VALUE_OBJECT)) {
        if (after->count > MEMBER_LIMIT || before->count > MEMBER_LIMIT)
            return NULL;
        const char *found = members_differ(arena, path, after, before, after, again);
        return found ? found : members_differ(arena, path, before, before, after, again);
    }
    if (value_is(before, VALUE_ARRAY) && value_is(after, VALUE_ARRAY)) {
        if (before->count != after->count)
            return value_count(again) == after->count ? path : NULL;
        const char *found = NULL, *inner = text_format(arena, "%s%s*", path, path[0] ? "." : "");
        for (size_t i = 0; i < after->count && !found; i++)
            found = differ(arena, inner, before->items[i], after->items[i], value_at(again, i));
        return found;
    }
    bool ticked = is_timestamp(before) && is_timestamp(after);
    return ticked || value_equal(before, after) || !value_equal(after, again) ? NULL : path;
}

const char *readback_difference(Arena *arena, const Value *before, const Value *after,
                                const Value *again) {
    const char *path = differ(arena, "", before, after, again);
    return path && !path[0] ? "the body" : path;
}

static const char *number_damage(String sent, String read) {
    if (number_compare(sent, read) == 0)
        return NULL;
    double was = number_to_double(sent), is = number_to_double(read);
    int64_t whole = 0, stored = 0;
    if (number_to_int64(sent, &whole) && number_to_int64(read, &stored)) {
        /* A total to which the value was added is close to it too, but is no float's rounding. */
        if (was == is || (double)(float)was == is)
            return "rounded";
        bool wrapped = (int32_t)whole == stored || (int16_t)whole == stored;
        return wrapped && stored != 0 ? "garbled" : NULL;
    }
    return was == is || (!number_is_whole(sent) && fabs(was - is) < 1) ? "rounded" : NULL;
}

/* The printable ASCII of a text, without the marks that stand in for lost characters. */
static String skeleton(Arena *arena, String text) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] > ' ' && text.bytes[i] < 0x7F && text.bytes[i] != '?')
            buffer_add_byte(&out, text.bytes[i]);
    return buffer_string(&out);
}

static bool has_lost_characters(String sent, String read) {
    bool foreign = false,
         marked = string_contains(read, STRING("\xEF\xBF\xBD")) ||
                  string_contains(read, STRING("\xC3\x83")) ||
                  (string_contains(read, STRING("?")) && !string_contains(sent, STRING("?")));
    for (size_t at = 0; at < sent.length;) {
        uint32_t code_point = utf8_next(sent, &at);
        foreign |= code_point >= 0x3000;
    }
    return marked || (foreign && read.length < sent.length);
}

static const char *text_damage(Arena *arena, String sent, String read) {
    if (!utf8_is_valid(sent))
        return NULL;
    sent = string_trim(sent);
    read = string_trim(read);
    if (read.length == 0 || string_equal_fold(sent, read))
        return NULL;
    bool at_nul = read.length < sent.length && sent.bytes[read.length] == '\0';
    int64_t seconds = 0;
    if (string_starts_with(sent, read))
        return (read.length >= CUT_MINIMUM || at_nul) && !timestamp_parse(sent, &seconds, NULL)
                   ? "cut"
                   : NULL;
    bool same_frame = string_equal(skeleton(arena, sent), skeleton(arena, read));
    return same_frame && has_lost_characters(sent, read) ? "garbled" : NULL;
}

const char *readback_damage(Arena *arena, const Value *sent, const Value *read) {
    if (value_is(sent, VALUE_STRING) && value_is(read, VALUE_STRING))
        return text_damage(arena, sent->text, read->text);
    bool has_text = value_has_text(sent);
    if (has_text && value_is(read, VALUE_NUMBER) && number_is_valid(sent->text))
        return number_damage(sent->text, read->text);
    return NULL;
}

typedef LIST(const Value *) Values;

static void gather(Arena *arena, const Value *value, String key, bool named, Values *found) {
    if (named && value_has_text(value))
        LIST_PUSH(arena, found, value);
    VALUE_EACH_ITEM (item, value)
        gather(arena, item, key, named, found);
    VALUE_EACH_MEMBER (member, value)
        gather(arena, member->value, key, string_equal_fold(member->key, key), found);
}

static bool holds(const Values *values, const Value *wanted) {
    LIST_EACH (const Value *const, value, values)
        if (value_equal(*value, wanted))
            return true;
    return false;
}

const Value *readback_find_damaged(Arena *arena, const Value *body, const Value *before, String key,
                                   const Value *sent, const char **damage) {
    Values read = {0}, earlier = {0};
    gather(arena, body, key, false, &read);
    gather(arena, before, key, false, &earlier);
    if (holds(&read, sent))
        return NULL;
    LIST_EACH (const Value *const, value, &read)
        if ((*damage = readback_damage(arena, sent, *value)) && !holds(&earlier, *value))
            return *value;
    return NULL;
}
