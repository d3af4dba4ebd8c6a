/* list.h: a typed array that grows in an arena. A zeroed list is empty.
 *
 *     typedef LIST(Header) Headers;
 *     LIST_PUSH(arena, &headers, header);
 *     LIST_EACH (const Header, header, &headers) { ... header->name ... }
 *
 * Pushing may move the items, so keep no pointer into a list that is still growing. The macros
 * evaluate `list` more than once. */
#ifndef AAT_BASE_LIST_H
#define AAT_BASE_LIST_H

#include "base/arena.h"
#include "base/string.h"

#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Variadic so that the item may be a compound literal. The item must not read or grow `list`. */
#define LIST_PUSH(arena, list, ...)                                                                \
    do {                                                                                           \
        (list)->items = list_reserve((arena), (void *)(list)->items, (list)->count,                \
                                     &(list)->capacity, sizeof(*(list)->items));                   \
        (list)->items[(list)->count] = (__VA_ARGS__);                                              \
        (list)->count++;                                                                           \
    } while (0)

/* `item` is a pointer to each element in turn. */
#define LIST_EACH(Type, item, list)                                                                \
    for (Type *item = (list)->items; item && item < (list)->items + (list)->count; item++)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef LIST(const char *) NameList;
typedef LIST(String) StringList;
typedef LIST(size_t) IndexList;

/* Returns `items` with room for one more. LIST_PUSH calls it. */
void *list_reserve(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size);

/* Sorts by `int64_t rank(const void *item)`, lowest first, and keeps the order of equals. It is
 * quick for a list that is short or nearly sorted. */
#define LIST_SORT_BY(list, rank)                                                                   \
    list_sort_by((void *)(list)->items, (list)->count, sizeof(*(list)->items), (rank))
void list_sort_by(void *items, size_t count, size_t item_size, int64_t (*rank)(const void *item));

bool strings_contain(const StringList *strings, String string);
bool names_contain(const NameList *names, const char *name);

/* Appends `name` unless the list has it. Returns whether it was added. */
bool names_add_unique(Arena *arena, NameList *names, const char *name);

/* Sorts bytewise. */
void names_sort(NameList *names);

const char *names_join(Arena *arena, const NameList *names, const char *separator);

/* Splits at `separator`, trims each piece and drops the empty ones. */
NameList names_split(Arena *arena, const char *text, char separator);

#endif
