#include "report/console/table.h"

#include "base/utf8.h"

#define WIDEST_COLUMN 60

void column_widen(size_t *width, const char *text) {
    size_t length = utf8_length(string_of(text));
    if (length > *width && length <= WIDEST_COLUMN)
        *width = length;
}

void table_widen(Table *table, const char *const *cells) {
    for (size_t i = 0; table->alignment[i]; i++)
        column_widen(&table->widths[i], cells[i]);
}

void table_add(Arena *arena, Table *table, const char *const *cells) {
    table_widen(table, cells);
    const char *const *row =
        arena_duplicate(arena, cells, strlen(table->alignment) * sizeof *cells);
    LIST_PUSH(arena, &table->rows, row);
}

void table_print_row(Printout *printout, const Table *table, const char *const *cells,
                     bool is_bad) {
    Buffer *out = &printout->lines;
    size_t gap = (size_t)printout->indent; /* spaces that only a later cell makes worth writing */
    for (size_t i = 0; table->alignment[i]; i++, gap += 2) {
        size_t length = utf8_length(string_of(cells[i]));
        size_t padding = table->widths[i] > length ? table->widths[i] - length : 0;
        bool to_right = table->alignment[i] == 'r';
        gap += to_right ? padding : 0;
        if (length > 0) {
            buffer_add_repeated(out, ' ', gap);
            if (is_bad)
                terminal_paint(printout->terminal, out, COLOUR_BAD, "%s", cells[i]);
            else
                buffer_add_text(out, cells[i]);
            gap = 0;
        }
        gap += to_right ? 0 : padding;
    }
    printout_end_line(printout);
}

void table_print(Printout *printout, const Table *table) {
    for (size_t i = 0; i < table->rows.count; i++)
        table_print_row(printout, table, table->rows.items[i], false);
}
