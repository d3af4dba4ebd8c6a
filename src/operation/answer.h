/* answer.h: what came of sending an operation, and how to point at a value in that. Pure. */
#ifndef AAT_OPERATION_ANSWER_H
#define AAT_OPERATION_ANSWER_H

#include "data/value.h"
#include "model/http.h"

typedef enum {
    LOCATOR_BODY,     /* `text` is a JSON path */
    LOCATOR_HEADER,   /* `text` is its name */
    LOCATOR_LOCATION, /* the last segment of the Location header */
    LOCATOR_SENT,     /* `text` is an input of the call itself */
    LOCATOR_ENTRY,    /* `text` is the JSON path of a list that holds what its first `after` made */
} LocatorKind;

/* Where a call's answer holds a value. */
typedef struct {
    LocatorKind kind;
    const char *text;

    /* For an entry: its `field`, where its `mark` equals what the maker was sent as `input`. */
    const char *field, *mark, *input;
} Locator;

/* What came of sending a call. */
typedef struct Answer {
    int status;        /* 0 without a response */
    bool succeeded;    /* a 2xx with no error in its body */
    bool setup_failed; /* the call itself was not sent */
    const Value *inputs, *body;
    Headers headers;
    const char *excerpt;   /* of a failure: the status and what the API said, on one line */
    const char *complaint; /* of a failure: the text of its messages */

    /* The answers of the call that supplied its subject, and of its first `after`; or NULL. */
    const struct Answer *of_subject, *of_earlier;
} Answer;

/* The field of a LOCATOR_ENTRY in `list`, given the maker's inputs; or NULL. */
const Value *entry_value(const Value *list, const Value *inputs, Locator locator);

/* NULL if the answer lacks it, or it is no scalar. */
const Value *answer_value(Arena *arena, const Answer *answer, Locator locator);

static inline bool locator_equal(Locator a, Locator b) {
    return a.kind == b.kind && text_equal(a.text, b.text) && text_equal(a.field, b.field);
}

#endif
