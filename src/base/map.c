#include "base/map.h"

/* Eight bytes at a time, since a key may be a whole request. string_hash is slower, but its values
 * are stored, and so cannot change. */
static uint64_t hash_of(String key) {
    uint64_t hash = key.length;
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= key.length; at += sizeof word) {
        memcpy(&word, key.bytes + at, sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    for (; at < key.length; at++)
        hash = (hash ^ (unsigned char)key.bytes[at]) * 0x100000001b3U;
    hash *= 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* The slot that holds `key`, or the empty one where it belongs. */
static uint32_t *find_slot(const Map *map, String key) {
    size_t mask = map->capacity * 2 - 1;
    for (size_t i = hash_of(key) & mask;; i = (i + 1) & mask) {
        uint32_t *slot = &map->slots[i];
        if (*slot == 0 || string_equal(map->entries[*slot - 1].key, key))
            return slot;
    }
}

static void grow(Arena *arena, Map *map) {
    size_t capacity = map->capacity > 0 ? map->capacity * 2 : 8;
    map->entries = arena_grow(arena, map->entries, map->capacity * sizeof(MapEntry),
                              capacity * sizeof(MapEntry));
    map->slots = ARENA_ARRAY(arena, uint32_t, capacity * 2);
    map->capacity = capacity;
    for (size_t i = 0; i < map->count; i++)
        *find_slot(map, map->entries[i].key) = (uint32_t)i + 1;
}

MapEntry *map_find(const Map *map, String key) {
    uint32_t number = map->count > 0 ? *find_slot(map, key) : 0;
    return number > 0 ? &map->entries[number - 1] : NULL;
}

void *map_get(const Map *map, String key) {
    const MapEntry *entry = map_find(map, key);
    return entry ? entry->value : NULL;
}

void *map_get_text(const Map *map, const char *key) {
    return map_get(map, string_of(key));
}

bool map_put(Arena *arena, Map *map, String key, const void *value) {
    if (map->count == map->capacity)
        grow(arena, map);
    uint32_t *slot = find_slot(map, key);
    bool is_new = *slot == 0;
    if (is_new) {
        map->entries[map->count].key = key;
        *slot = (uint32_t)++map->count;
    }
    map->entries[*slot - 1].value = (void *)value;
    return is_new;
}

bool map_put_text(Arena *arena, Map *map, const char *key, const void *value) {
    return map_put(arena, map, string_of(key), value);
}

void *map_obtain(Arena *arena, Map *map, String key, size_t size) {
    void *value = map_get(map, key);
    if (!value)
        map_put(arena, map, string_copy(arena, key), value = arena_alloc(arena, size));
    return value;
}

void *map_get_pointer(const Map *map, const void *key) {
    return map_get(map, (String){(const char *)&key, sizeof key});
}

bool map_put_pointer(Arena *arena, Map *map, const void *key, const void *value) {
    return map_put(arena, map, (String){arena_duplicate(arena, &key, sizeof key), sizeof key},
                   value);
}
