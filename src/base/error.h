/* error.h: what went wrong, where, and what to do about it.
 *
 * The caller owns an Error (`Error error = {.arena = arena};`) and the function that knows the
 * cause adds to it. It holds any number of problems, so a file's can be reported together. */
#ifndef AAT_BASE_ERROR_H
#define AAT_BASE_ERROR_H

#include "base/buffer.h"
#include "base/list.h"

/* A text that was parsed, kept so that an error can show the line. */
typedef struct {
    const char *name; /* the path as it should be shown */
    String text;
} Source;

/* Line and column count from 1; 0 means unknown. `source` is NULL for what no file holds. */
typedef struct {
    const Source *source;
    uint32_t line, column;
} Location;

#define NO_LOCATION ((Location){0})

/* `aat validate --strict` fails on a warning, but never on a note. So whatever the project format
 * allows gets at most a note, however likely it is to be a slip. */
typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

typedef struct {
    Severity severity;
    Location location;
    const char *message;
    const char *hint; /* or NULL */
} Problem;

typedef struct {
    Arena *arena; /* holds the messages; sources must live as long */
    LIST(Problem) problems;
    size_t error_count; /* the problems that are neither warnings nor notes */
} Error;

/* Adds an error. Both return false, so that `return error_set(...)` reads well. Text from a user
 * or a server goes in through string_quote(error->arena, ...). */
bool error_set(Error *error, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
bool error_fail(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

void error_warn(Error *error, Location location, const char *format, ...) PRINTF_LIKE(3, 4);
void error_note(Error *error, Location location, const char *format, ...) PRINTF_LIKE(3, 4);

/* "error", "warning" or "note". */
const char *severity_name(Severity severity);

/* Gives the newest problem a hint. Returns false. */
bool error_hint(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Hints at the nearest of `valid` ("did you mean"), or else lists them, sorted. Returns false. */
bool error_suggest(Error *error, String written, const NameList *valid);

/* For the problems from index `first` on: puts the text and ": " before each message, and gives
 * `location` to those that have none. Returns false. */
bool error_wrap(Error *error, size_t first, Location location, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Copies the problems of `other` to the end. */
void error_append(Error *error, const Error *other);

static inline bool error_failed(const Error *error) {
    return error->error_count > 0;
}

/* Forgets the problems from index `first` on. */
void error_truncate(Error *error, size_t first);

/* One problem on one line, with its place and hint. */
const char *problem_message(Arena *arena, const Problem *problem);

/* The errors on one line, joined by "; ", each with its place and hint. "" if there is none. */
const char *error_message(Arena *arena, const Error *error);

/* Appends `file:line:column: error: what`, the source line with a caret, and the hint. A problem
 * without a file starts with `unplaced_prefix`, such as "aat: ". Safe for a terminal. */
void problem_render(Buffer *out, const Problem *problem, const char *unplaced_prefix);
void error_render(Buffer *out, const Error *error, const char *unplaced_prefix);

/* The name that differs from `written` only in case, else the nearest within two edits, else
 * NULL. */
const char *names_nearest(const NameList *names, String written);

#endif
