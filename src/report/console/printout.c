#include "report/console/printout.h"

#define HELD_BYTES ((size_t)64 * 1024)

void printout_flush(Printout *printout) {
    terminal_print(printout->terminal, buffer_string(&printout->lines));
    printout->lines.length = 0;
}

void printout_end_line(Printout *printout) {
    buffer_add_byte(&printout->lines, '\n');
    if (printout->lines.length > HELD_BYTES && !printout->holds_all)
        printout_flush(printout);
}

void printout_line(Printout *printout, const char *format, ...) {
    buffer_add_repeated(&printout->lines, ' ', (size_t)printout->indent);
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&printout->lines, format, arguments);
    va_end(arguments);
    printout_end_line(printout);
}

void printout_outcome(Printout *printout, Outcome outcome) {
    Colour colour = outcome == OUTCOME_PASSED                               ? COLOUR_GOOD
                    : outcome == OUTCOME_FAILED || outcome == OUTCOME_ERROR ? COLOUR_BAD
                                                                            : COLOUR_WARNING;
    terminal_paint(printout->terminal, &printout->lines, colour, "%s",
                   string_upper(printout->lines.arena, string_of(outcome_name(outcome))).bytes);
}
