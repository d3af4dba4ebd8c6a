/* hash_set.h: sets of 64-bit hashes that stay within a fixed size. Not thread-safe. */
#ifndef AAT_LEDGER_HASH_SET_H
#define AAT_LEDGER_HASH_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each hash has a number that is not 0. A zeroed table is empty. */
typedef struct {
    struct HashSlot *slots;
    size_t count, capacity;
} HashTable;

/* Keeps the first number of a hash. Past 200,000 hashes, it takes no more. */
void hash_table_add(HashTable *table, uint64_t hash, uint64_t number);

/* 0 if it is absent. */
uint64_t hash_table_get(const HashTable *table, uint64_t hash);
void hash_table_free(HashTable *table);

/* Forgets a hash once some ten thousand others have been added or asked for since it last was. */
typedef struct {
    HashTable newer, older;
} RecentSet;

void recent_set_add(RecentSet *set, uint64_t hash);
bool recent_set_has(RecentSet *set, uint64_t hash);
void recent_set_free(RecentSet *set);

#endif
