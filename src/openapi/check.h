/* check.h: judges the bytes of a request and of its response against their operation.
 * Pure and thread-safe; results live in `arena`. What cannot be checked is never a violation. */
#ifndef AAT_OPENAPI_CHECK_H
#define AAT_OPENAPI_CHECK_H

#include "model/http.h"
#include "openapi/openapi.h"

/* Parameters are decoded by their style, as a server would: 12345 in a query is a good string.
 * The operation's path is matched against the end of the target's. Credentials, and parameters
 * that the operation does not declare, are not looked at. */
Validation openapi_check_request(Arena *arena, const OpenApiOperation *operation,
                                 const Request *request);

/* The same, and reads an XML body too. A schema seldom describes XML exactly: that is enough to
 * tell what a case breaks that its happy path does not, but not to warn of a plan's own request. */
Validation openapi_check_case(Arena *arena, const OpenApiOperation *operation,
                              const Request *request);

typedef struct {
    Validation validation;
    bool undocumented; /* the status is not listed; that is also the one violation */
    bool body_checked; /* a body was held against a schema */
} ResponseCheck;

/* Checks the status, the required headers, the media type and a JSON, form or streamed body. `body`
 * is the response's body if the caller has already parsed it as JSON, else NULL. An answer that
 * does not fit, to a request that may have gone to another route (see below), is "not validated"
 * and is not undocumented. */
ResponseCheck openapi_check_response(Arena *arena, const OpenApiOperation *operation,
                                     const Request *request, const Response *response,
                                     const Value *body);

/* Whether a path parameter is empty, `.` or `..`, or holds a slash. */
bool openapi_request_changes_route(Arena *arena, const OpenApiOperation *operation,
                                   const Request *request);

/* Whether it is of a `format` that the happy path's answer misses in the same field, in any row. */
bool violation_is_shared_format_flaw(const Violation *violation, const Validation *happy);

/* The first violation in the answer to a fuzz case that is not such a flaw; or NULL. */
const Violation *validation_case_fault(const Validation *validation, const Validation *happy);

/* "<path>: <message>". */
const char *violation_text(Arena *arena, const Violation *violation);

#endif
