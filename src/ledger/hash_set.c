#include "ledger/hash_set.h"

#include <stdlib.h>

#include "base/arena.h"

enum { FIRST_CAPACITY = 64, TABLE_LIMIT = 200000, GENERATION = 16000 };

struct HashSlot {
    uint64_t hash, number;
};

static struct HashSlot *slot_for(const HashTable *table, uint64_t hash) {
    size_t at = (size_t)(hash ^ hash >> 32) & (table->capacity - 1);
    while (table->slots[at].number != 0 && table->slots[at].hash != hash)
        at = (at + 1) & (table->capacity - 1);
    return &table->slots[at];
}

static void grow(HashTable *table) {
    HashTable larger = {.count = table->count,
                        .capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        out_of_memory();
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].number != 0)
            *slot_for(&larger, table->slots[i].hash) = table->slots[i];
    free(table->slots);
    *table = larger;
}

void hash_table_add(HashTable *table, uint64_t hash, uint64_t number) {
    if (table->count >= TABLE_LIMIT || hash_table_get(table, hash) != 0)
        return;
    if (2 * table->count >= table->capacity)
        grow(table);
    *slot_for(table, hash) = (struct HashSlot){.hash = hash, .number = number};
    table->count++;
}

uint64_t hash_table_get(const HashTable *table, uint64_t hash) {
    return table->count > 0 ? slot_for(table, hash)->number : 0;
}

void hash_table_free(HashTable *table) {
    free(table->slots);
    *table = (HashTable){0};
}

void recent_set_add(RecentSet *set, uint64_t hash) {
    if (set->newer.count >= GENERATION) {
        hash_table_free(&set->older);
        *set = (RecentSet){.older = set->newer};
    }
    hash_table_add(&set->newer, hash, 1);
}

bool recent_set_has(RecentSet *set, uint64_t hash) {
    if (hash_table_get(&set->newer, hash))
        return true;
    if (!hash_table_get(&set->older, hash))
        return false;
    recent_set_add(set, hash);
    return true;
}

void recent_set_free(RecentSet *set) {
    hash_table_free(&set->newer);
    hash_table_free(&set->older);
}
