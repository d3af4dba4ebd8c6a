#include "shop/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"

uint64_t table_add(Table *table, void *record) {
    if (table->count == table->capacity) {
        table->capacity = table->capacity ? table->capacity * 2 : 64;
        Row *rows = reallocarray(table->rows, table->capacity, sizeof *rows);
        if (!rows)
            out_of_memory();
        table->rows = rows;
    }
    table->rows[table->count++] = (Row){++table->last_number, record};
    return table->last_number;
}

size_t table_index_after(const Table *table, uint64_t number) {
    size_t low = 0, high = table->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (table->rows[middle].number <= number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void *table_find(const Table *table, uint64_t number) {
    size_t next = table_index_after(table, number);
    return next > 0 && table->rows[next - 1].number == number ? table->rows[next - 1].record : NULL;
}

void *table_remove(Table *table, uint64_t number) {
    void *record = table_find(table, number);
    if (record) {
        size_t next = table_index_after(table, number);
        memmove(table->rows + next - 1, table->rows + next, (table->count - next) * sizeof(Row));
        table->count--;
    }
    return record;
}

void table_clear(Table *table, void (*release)(void *record)) {
    for (size_t i = 0; i < table->count; i++)
        release(table->rows[i].record);
    free(table->rows);
    *table = (Table){0};
}
