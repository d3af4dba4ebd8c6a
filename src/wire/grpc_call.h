/* grpc_call.h: one gRPC call in binary form, and server reflection. Internal to `wire`. */
#ifndef AAT_WIRE_GRPC_CALL_H
#define AAT_WIRE_GRPC_CALL_H

#include "wire/protobuf/library.h"
#include "wire/protocols.h"

typedef enum {
    GRPC_OK = 0,
    GRPC_CANCELLED = 1,
    GRPC_UNKNOWN = 2,
    GRPC_DEADLINE_EXCEEDED = 4,
    GRPC_NOT_FOUND = 5,
    GRPC_PERMISSION_DENIED = 7,
    GRPC_RESOURCE_EXHAUSTED = 8,
    GRPC_UNIMPLEMENTED = 12,
    GRPC_INTERNAL = 13,
    GRPC_UNAVAILABLE = 14,
    GRPC_UNAUTHENTICATED = 16,
} GrpcCode;

/* Sends one message to `rpc` with the metadata of the call's request. The response has its status,
 * metadata and trailers. Its body is still binary: the reply if the status is OK, else the
 * google.rpc.Status that came with it, if any. Of a stream, the reply is the first message, or an
 * empty one; a stream that has not ended when its sample is full is cancelled, and counts as OK. */
Exchange grpc_call(Arena *arena, const WireCall *call, String rpc, String message);

/* Whether the response has this status. */
bool grpc_has_code(const Response *response, GrpcCode code);

/* One answer of reflection as JSON; NULL if it does not parse. `types` must have loaded. */
const Value *reflection_read_answer(Arena *arena, const ProtoTypes *types, String bytes);

/* Adds the descriptors that it holds. False if one does not parse. */
bool reflection_add_files(Arena *arena, const Value *answer, ProtobufPool *pool);

/* Asks the server about the request's service, and adds the answer to the call's types. On false,
 * `failure` says why. */
bool grpc_reflect(Arena *arena, const WireCall *call, Exchange *failure);

/* The same for every service of the server, which a request without a target asks for. The body of
 * the response is a JSON list of their names. */
Exchange grpc_reflect_all(Arena *arena, const WireCall *call);

#endif
