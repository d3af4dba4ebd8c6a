#include "infer/reach/compare.h"

#include "base/clock.h"
#include "base/map.h"
#include "data/json.h"
#include "names/lexicon.h"
#include "names/meaning.h"
#include "names/words.h"

enum { CHANGE_LIMIT = 50, DEPTH_LIMIT = 8, MARK_DEPTH = 2 };

static void note_change(Comparison *comparison, const char *path) {
    if (comparison->changed.count < CHANGE_LIMIT &&
        !(comparison->moving && names_contain(comparison->moving, path)))
        LIST_PUSH(comparison->arena, &comparison->changed, *path ? path : "the whole answer");
}

static bool has_mark(const Comparison *comparison, const Value *value, size_t depth) {
    if (value_is(value, VALUE_STRING))
        return comparison->is_mark && comparison->is_mark(comparison->state, value->text);
    for (size_t i = 0; depth > 0 && i < value_count(value); i++)
        if (has_mark(comparison, value_child(value, i), depth - 1))
            return true;
    return false;
}

/* NULL if nothing names the row. */
static const Member *identity_of(Arena *arena, const Value *row) {
    const Member *best = NULL;
    size_t best_rank = NOT_FOUND;
    VALUE_EACH_MEMBER (member, row) {
        const char *words = words_of(arena, member->key);
        size_t rank = word_rank(string_of(words_last(words)), ID_WORDS " " KEY_WORDS " email");
        rank = rank == NOT_FOUND ? rank : rank + (strchr(words, ' ') ? 100 : 0);
        if (rank < best_rank && !value_is_empty(member->value) && value_count(member->value) == 0) {
            best = member;
            best_rank = rank;
        }
    }
    return best;
}

static String label_of(Arena *arena, const Value *row) {
    const Member *identity = identity_of(arena, row);
    return identity ? string_format(arena, "[%s=%s]", string_printable(arena, identity->key),
                                    string_printable(arena, value_to_text(arena, identity->value)))
                    : json_encode(arena, row);
}

static const char *extend(Arena *arena, const char *path, String key) {
    return text_format(arena, "%s%s%s", path, *path ? "." : "",
                       string_printable(arena, string_slice(key, 0, 80)));
}

static void compare(Comparison *comparison, const char *path, const Value *before,
                    const Value *after, size_t depth);

static void compare_lists(Comparison *comparison, const char *path, const Value *before,
                          const Value *after, size_t depth) {
    Arena *arena = comparison->arena;
    Map earlier = {0}, later = {0};
    size_t arrived = 0;
    VALUE_EACH_ITEM (row, before)
        map_put(arena, &earlier, label_of(arena, row), row);
    VALUE_EACH_ITEM (row, after) {
        String label = label_of(arena, row);
        /* What seemed to name a row may be shared by a new one. */
        MapEntry *namesake = map_find(&later, label);
        if (namesake && value_equal(row, map_get(&earlier, label)))
            namesake->value = (void *)row;
        if (namesake || !map_put(arena, &later, label, row) || map_find(&earlier, label))
            continue;
        arrived++;
        comparison->added += has_mark(comparison, row, MARK_DEPTH);
    }
    bool may_have_paged = arrived > 0 && value_count(after) == value_count(before);
    MAP_EACH (entry, &earlier) {
        const Value *now = map_get(&later, entry->key);
        if (has_mark(comparison, entry->value, 1))
            continue;
        if (now)
            compare(comparison, extend(arena, path, entry->key), entry->value, now, depth + 1);
        else if (!may_have_paged)
            note_change(comparison, extend(arena, path, entry->key));
    }
}

static bool is_moment(const Value *value) {
    int64_t seconds;
    return timestamp_parse(value_as_string(value), &seconds, NULL);
}

static bool moves(const Comparison *comparison, const Member *member) {
    const char *words = words_of(comparison->arena, member->key);
    return member->value->kind != VALUE_ARRAY &&
           (words_mean_moving(words) || (!comparison->is_final && words_use(words, SUPPLY_WORDS)));
}

/* A page that gains rows also gains what points at them: the first one's number, the next page. */
static bool has_gained_rows(const Value *before, const Value *after) {
    VALUE_EACH_MEMBER (member, before)
        if (member->value->kind == VALUE_ARRAY &&
            value_count(value_lookup(after, member->key)) > member->value->count)
            return true;
    return false;
}

static void compare(Comparison *comparison, const char *path, const Value *before,
                    const Value *after, size_t depth) {
    if (depth > DEPTH_LIMIT || value_equal(before, after))
        return;
    if (value_is(before, VALUE_ARRAY) || (value_is_unset(before) && value_is(after, VALUE_ARRAY))) {
        compare_lists(comparison, path, before, after, depth);
        return;
    }
    if (!value_is(before, VALUE_OBJECT) && !(value_is_unset(before) && value_count(after) > 0)) {
        /* A number that is in no row may count the rows, the run's among them; and so may a row's
         * `users`. */
        bool may_count =
            value_is(before, VALUE_NUMBER) && !comparison->is_final &&
            (!strchr(path, '[') || (name_is_plural(comparison->arena, string_of(path)) &&
                                    value_as_integer(after, 0) == value_as_integer(before, 0) + 1));
        if (!may_count && !is_moment(before) && !has_mark(comparison, before, 0))
            note_change(comparison, path);
        return;
    }
    bool is_fuller_page = !strchr(path, '[') && has_gained_rows(before, after);
    VALUE_EACH_MEMBER (member, before)
        if (!moves(comparison, member) && !(is_fuller_page && value_is_unset(member->value)) &&
            !has_mark(comparison, value_string(comparison->arena, member->key), 0))
            compare(comparison, extend(comparison->arena, path, member->key), member->value,
                    value_lookup(after, member->key), depth + 1);
    VALUE_EACH_MEMBER (member, after) {
        if (value_lookup(before, member->key))
            continue;
        if (has_mark(comparison, value_string(comparison->arena, member->key), 0) ||
            (value_is(member->value, VALUE_OBJECT) && has_mark(comparison, member->value, 1)))
            comparison->added++;
        else if (value_count(member->value) > 0)
            compare(comparison, path, NULL, member->value, depth + 1);
    }
}

void compare_readings(Comparison *comparison, const Value *before, const Value *after) {
    compare(comparison, "", before, after, 0);
}
