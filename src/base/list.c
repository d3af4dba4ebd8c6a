#include "base/list.h"

#include <stdlib.h>

#include "base/buffer.h"

/* Many lists hold one item, so room for more of this size is not set aside before it is needed. */
#define LARGE_ITEM 32

void *list_reserve(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    /* A list that was laid over someone else's array has items but no capacity. */
    size_t least = item_size > LARGE_ITEM ? 1 : 4, larger = count < least ? least : count * 2;
    void *grown =
        *capacity == count
            ? arena_grow(arena, items, count * item_size, larger * item_size)
            : memcpy(arena_alloc_raw(arena, larger * item_size), items, count * item_size);
    *capacity = larger;
    return grown;
}

void list_sort_by(void *items, size_t count, size_t item_size, int64_t (*rank)(const void *item)) {
    char *first = items;
    for (size_t i = 1; i < count; i++) {
        for (char *at = first + i * item_size; at > first && rank(at - item_size) > rank(at);
             at -= item_size) {
            for (char *byte = at; byte < at + item_size; byte++) {
                char later = *byte;
                *byte = *(byte - item_size);
                *(byte - item_size) = later;
            }
        }
    }
}

bool strings_contain(const StringList *strings, String string) {
    LIST_EACH (const String, each, strings)
        if (string_equal(*each, string))
            return true;
    return false;
}

bool names_contain(const NameList *names, const char *name) {
    for (size_t i = 0; i < names->count; i++)
        if (text_equal(names->items[i], name))
            return true;
    return false;
}

bool names_add_unique(Arena *arena, NameList *names, const char *name) {
    if (names_contain(names, name))
        return false;
    LIST_PUSH(arena, names, name);
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void names_sort(NameList *names) {
    if (names->count > 1)
        qsort(names->items, names->count, sizeof *names->items, compare_names);
}

const char *names_join(Arena *arena, const NameList *names, const char *separator) {
    Buffer joined = {.arena = arena};
    for (size_t i = 0; i < names->count; i++) {
        if (i > 0)
            buffer_add_text(&joined, separator);
        buffer_add_text(&joined, names->items[i]);
    }
    return buffer_text(&joined);
}

NameList names_split(Arena *arena, const char *text, char separator) {
    NameList names = {0};
    String rest = string_of(text), piece;
    while (string_next_piece(&rest, separator, &piece)) {
        piece = string_trim(piece);
        if (piece.length > 0)
            LIST_PUSH(arena, &names, string_to_text(arena, piece));
    }
    return names;
}
