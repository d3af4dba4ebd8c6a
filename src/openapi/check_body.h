/* check_body.h: holds the body of a request or a response against its media types. For check.c. */
#ifndef AAT_OPENAPI_CHECK_BODY_H
#define AAT_OPENAPI_CHECK_BODY_H

#include "openapi/check.h"

static inline void validation_add(Arena *arena, Validation *validation, const char *path,
                                  const char *message) {
    LIST_PUSH(arena, &validation->violations, (Violation){.path = path, .message = message});
}

static inline void validation_skip(Validation *validation, const char *reason) {
    if (!validation->skip_reason)
        validation->skip_reason = reason;
}

/* A body on its way in either direction. */
typedef struct {
    const OpenApiContent *content;
    const Headers *headers;
    String bytes;
    const Value *parsed;
    SchemaDirection direction;
    bool is_sample;
    bool reads_notations;
} Body;

/* Returns whether the body was held against a schema. */
bool check_body(Arena *arena, const Body *body, Validation *validation);

#endif
