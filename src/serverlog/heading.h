/* heading.h: the line of a stack trace that names the exception. Pure. */
#ifndef AAT_SERVERLOG_HEADING_H
#define AAT_SERVERLOG_HEADING_H

#include "serverlog/frame.h"

typedef struct {
    String type; /* "KeyError", "panic"; empty if the line names none */
    String message;
} Heading;

/* Finds an exception's name in `line`, after whatever the logger put first. False, with the whole
 * line as the message, if there is none. Both borrow from `line`. */
bool heading_parse(String line, Heading *heading);

/* The same for Go's `panic: ...`, and the ways in which its servers log one that they recover. */
bool heading_parse_panic(String line, Heading *heading);

/* Takes PHP's " in /app/Cart.php:12" off the end of the message. */
bool heading_take_place(Heading *heading, Frame *frame);

/* Whether exceptions of this type are how frameworks turn a bad request away. */
bool heading_is_refusal(const Heading *heading);

/* Whether it is one by which a runtime stops code that is wrong, such as a null dereference. Code
 * raises the others on purpose, and may well log one that it has handled. */
bool heading_is_defect(const Heading *heading);

#endif
