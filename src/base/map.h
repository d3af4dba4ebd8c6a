/* map.h: a hash map from strings to pointers that remembers insertion order.
 * A zeroed map is empty. Keys are borrowed. Any number of threads may read one that none writes. */
#ifndef AAT_BASE_MAP_H
#define AAT_BASE_MAP_H

#include "base/string.h"

typedef struct {
    String key;
    void *value;
} MapEntry;

typedef struct {
    MapEntry *entries; /* in insertion order */
    size_t count, capacity;
    uint32_t *slots; /* twice `capacity`; each holds an entry's index plus one */
} Map;

#define MAP_EACH(entry, map)                                                                       \
    for (const MapEntry *entry = (map)->entries; entry && entry < (map)->entries + (map)->count;   \
         entry++)

/* NULL if the key is absent. */
MapEntry *map_find(const Map *map, String key);
void *map_get(const Map *map, String key);
void *map_get_text(const Map *map, const char *key);

/* Adds or replaces. Returns true if the key is new. */
bool map_put(Arena *arena, Map *map, String key, const void *value);
bool map_put_text(Arena *arena, Map *map, const char *key, const void *value);

/* The key's value; a new, zeroed `Type` under a copy of the key if it had none. */
#define MAP_OBTAIN(arena, map, key, Type) ((Type *)map_obtain((arena), (map), (key), sizeof(Type)))
void *map_obtain(Arena *arena, Map *map, String key, size_t size);

/* For MAP_OBTAIN: an address as a key. `pointer` is a variable. */
#define ADDRESS_KEY(pointer) ((String){(const char *)&(pointer), sizeof(void *)})

/* Keyed by an address. */
void *map_get_pointer(const Map *map, const void *key);
bool map_put_pointer(Arena *arena, Map *map, const void *key, const void *value);

#endif
