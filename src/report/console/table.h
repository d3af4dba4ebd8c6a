/* table.h: printable text in aligned columns. Either add the rows and print them all; or, for more
 * rows than memory should hold, widen the table with each and then print each. */
#ifndef AAT_REPORT_CONSOLE_TABLE_H
#define AAT_REPORT_CONSOLE_TABLE_H

#include "report/console/printout.h"

#define TABLE_COLUMN_LIMIT 8

typedef struct {
    const char *alignment; /* `l` or `r` for each column; a row has that many cells */
    size_t widths[TABLE_COLUMN_LIMIT];
    LIST(const char *const *) rows;
} Table;

/* Borrows the cells' text. */
void table_add(Arena *arena, Table *table, const char *const *cells);
void table_print(Printout *printout, const Table *table);

void table_widen(Table *table, const char *const *cells);
void table_print_row(Printout *printout, const Table *table, const char *const *cells, bool is_bad);

/* Makes `*width` fit `text`, up to a limit past which a long cell just shifts its own row. */
void column_widen(size_t *width, const char *text);

#endif
