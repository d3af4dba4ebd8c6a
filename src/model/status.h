/* status.h: HTTP statuses, gRPC codes, and the notation that names them in plans. */
#ifndef AAT_MODEL_STATUS_H
#define AAT_MODEL_STATUS_H

#include "data/value.h"

/* The canonical name of a code's number; "UNKNOWN" for a number that has none. */
const char *grpc_code_name(int code);

/* The number of a name, ignoring case, _ and -; or -1. */
int grpc_code_parse(String name);

/* The HTTP status that stands for a code. */
int grpc_code_status(int code);

/* 404, 4xx or NOT_FOUND. */
typedef struct {
    int low, high;         /* the statuses covered, both included */
    const char *grpc_code; /* the canonical name, if it was written as one */
    const Value *written;
} StatusPattern;

typedef LIST(StatusPattern) StatusPatterns;

/* Takes a number from 100 to 599 (quoted or not), a class or a gRPC name. */
bool status_pattern_parse(const Value *written, StatusPattern *pattern);

/* `grpc_code` is the response's, or NULL for HTTP. A name matches a gRPC response only if it is
 * that very code, and an HTTP response by its number. */
bool status_pattern_matches(const StatusPattern *pattern, int status, const char *grpc_code);
bool status_patterns_match(const StatusPatterns *patterns, int status, const char *grpc_code);

/* An array of the patterns as they were written. */
Value *status_patterns_to_value(Arena *arena, const StatusPatterns *patterns);

/* Why an attempt failed, as retry rules name it. */
typedef enum {
    CATEGORY_NONE,
    CATEGORY_TRANSIENT,
    CATEGORY_AUTH,
    CATEGORY_CLIENT,
    CATEGORY_SERVER,
    CATEGORY_TIMEOUT,
    CATEGORY_NETWORK,
    CATEGORY_ADAPTER,
    CATEGORY_RESPONSE_ERROR,
} ErrorCategory;

const char *error_category_name(ErrorCategory category);

/* In any case. CATEGORY_NONE for an unknown name. */
ErrorCategory error_category_parse(String name);

/* CATEGORY_NONE below 400. */
ErrorCategory error_category_of_status(int status);

/* The thing that was asked for is not there, or not any more. */
static inline bool status_is_missing(int status) {
    return status == 404 || status == 410;
}

typedef enum {
    OUTCOME_PASSED,
    OUTCOME_FAILED,
    OUTCOME_ERROR,
    OUTCOME_ABORTED,
    OUTCOME_STOPPED,
    OUTCOME_SKIPPED,      /* a duplicate run of a batch */
    OUTCOME_INCONCLUSIVE, /* nothing failed, but too little was tested to pass */
    OUTCOME_COUNT,
} Outcome;

/* In lower case. */
const char *outcome_name(Outcome outcome);

/* OUTCOME_ERROR for a name that this release does not know. */
Outcome outcome_find(const char *name);

/* The one that speaks for both, when runs are taken together. */
Outcome outcome_worse(Outcome a, Outcome b);

#endif
