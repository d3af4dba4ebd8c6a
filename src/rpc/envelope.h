/* envelope.h: the protocols, such as GraphQL, that POST every call to one URL as a JSON object, and
 * say in the answer's body how it went. Its row in envelope.c is all that one needs to be fuzzed,
 * generated and synced. Pure. */
#ifndef AAT_RPC_ENVELOPE_H
#define AAT_RPC_ENVELOPE_H

#include "openapi/openapi.h"

/* What an answer says in place of a result. */
typedef struct {
    int status;       /* that HTTP would have for it; 0 if the operation was carried out */
    const char *path; /* where in the body it says so */
    String message, code;
} RpcFailure;

typedef struct {
    const char *saved_name; /* of the translated document, in a saved project */

    /* False if the text does not describe such an API; `name` is its path or URL. Otherwise it
     * makes an OpenAPI document with rpc/document.h, which is NULL if the text is malformed. Each
     * operation has its call under the key `extension`, and a body whose `fields_member` holds its
     * fields. It is a GET if it only reads. */
    bool (*translate)(Arena *arena, const char *name, String text, const Value **document,
                      Error *error);
    const char *extension;

    /* A request is these members, each with a comma after it, then the call, then the fields. */
    const char *fixed_members, *call_member, *fields_member;

    /* The call in a request body that we wrote; else empty. A user's own requests are not ours to
     * judge, and a generated project may have no spec that would tell. */
    String (*own_call)(Arena *arena, String body);

    /* Whether a field of that name gets past the server's library. NULL if any does. */
    bool (*takes_field)(Arena *arena, String call, String name);

    RpcFailure (*read_answer)(Arena *arena, String call, int http_status, const Value *body);

    /* Whether the answer's body is what the operation's schema describes, with no error in it. */
    bool (*holds_result)(const Value *body);
} Envelope;

/* Each is NULL if there is none. */
const Envelope *envelope_translate(Arena *arena, const char *name, String text,
                                   const Value **document, Error *error);
const Envelope *envelope_of_entry(const OpenApiEntry *entry);

/* Status 0 also if the request is no call of ours. */
RpcFailure envelope_read_answer(Arena *arena, String request, int http_status, const Value *body);

/* Whether a case's `edited` body differs from `plain` only in its fields. Any other would get no
 * further than the server's library. True if `plain` is no call of ours. */
bool envelope_is_kept(Arena *arena, String plain, String edited);

#endif
