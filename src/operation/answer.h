/* answer.h: what came of sending an operation, and how to point at a value in that. Pure. */
#ifndef AAT_OPERATION_ANSWER_H
#define AAT_OPERATION_ANSWER_H

#include "base/clock.h"
#include "data/value.h"
#include "model/http.h"

/* Whether a request was stopped before its operation saw it. */
typedef enum {
    DOOR_PASSED,
    DOOR_LOGIN,     /* a 401, or a login page in place of the answer */
    DOOR_FORBIDDEN, /* a 403, or a refusal inside a 200: about the credential or about the request
                     */
    DOOR_THROTTLED, /* 429 or 503 */
} Door;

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
    bool is_late;      /* it was not answered in time */
    bool is_sample;    /* its body is only the start of a stream */
    Door door;
    Duration took;
    Duration retry_after; /* what the server asked for; or 0 */
    uint64_t resource;    /* the ledger's entry for what it may have made; or 0 */
    const Value *inputs, *body;
    StringList marks; /* the fresh random texts among the inputs */
    Headers headers;
    const char *excerpt;   /* of a failure: the status and what the API said, on one line */
    const char *complaint; /* of a failure: its messages, one to a line */
    const char *gist;      /* of a failure: its complaint, masked as a signature is */
    bool is_unimplemented; /* the server says that it lacks the operation */

    /* The answers of the call that supplied its subject, and of its first `after`; or NULL. */
    const struct Answer *of_subject, *of_earlier;
} Answer;

/* Whether a body, or the thing in its envelope, has a state such as "queued"; and one such as
 * "failed". */
bool answer_is_pending(Arena *arena, const Value *body);
bool answer_has_failed(Arena *arena, const Value *body);

/* What a JSON path selects in a body; NULL if that is missing. */
const Value *answer_part(Arena *arena, const Value *body, const char *path);

StringList strings_copy(Arena *arena, const StringList *strings);

/* A copy whose inputs, marks, body and headers are its own. */
Answer answer_copy(Arena *arena, const Answer *answer);

/* NULL if the answer lacks it, or it is no scalar. */
const Value *answer_value(Arena *arena, const Answer *answer, Locator locator);

static inline bool locator_equal(Locator a, Locator b) {
    return a.kind == b.kind && text_equal(a.text, b.text) && text_equal(a.field, b.field);
}

#endif
