/* table.h: records under rising numbers that are never reused. A zeroed table is empty. */
#ifndef AAT_SANDBOX_SHOP_TABLE_H
#define AAT_SANDBOX_SHOP_TABLE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t number;
    void *record;
} Row;

typedef struct {
    Row *rows; /* in order of number */
    size_t count, capacity;
    uint64_t last_number;
} Table;

/* Returns the record's number. The first is 1. */
uint64_t table_add(Table *table, void *record);

/* NULL if there is none. */
void *table_find(const Table *table, uint64_t number);

/* The index of the first row whose number is above `number`. */
size_t table_index_after(const Table *table, uint64_t number);

/* Returns the record for the caller to free, or NULL if there is none. */
void *table_remove(Table *table, uint64_t number);

/* Releases every record, and numbers from 1 again. */
void table_clear(Table *table, void (*release)(void *record));

#endif
