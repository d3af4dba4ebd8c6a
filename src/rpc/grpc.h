/* grpc.h: gRPC services as an OpenAPI document, with the keys of extensions.h. Pure. */
#ifndef AAT_RPC_GRPC_H
#define AAT_RPC_GRPC_H

#include "wire/proto_services.h"

/* Whether the name is that of a .proto file or a descriptor set, by its extension. */
bool path_is_protobuf(const char *path);

/* `proto` is what a project's graph would name the types by. */
const Value *grpc_translate(Arena *arena, const ProtoServices *services, const char *proto);

#endif
