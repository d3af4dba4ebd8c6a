/* methods.h: the gRPC methods, a message at a time: Payments/Charge and server reflection. */
#ifndef AAT_SANDBOX_GRPC_METHODS_H
#define AAT_SANDBOX_GRPC_METHODS_H

#include "shop/shop.h"

typedef enum {
    GRPC_OK = 0,
    GRPC_INVALID_ARGUMENT = 3,
    GRPC_NOT_FOUND = 5,
    GRPC_RESOURCE_EXHAUSTED = 8,
    GRPC_FAILED_PRECONDITION = 9,
    GRPC_UNIMPLEMENTED = 12,
    GRPC_INTERNAL = 13,
    GRPC_UNAUTHENTICATED = 16,
} GrpcCode;

typedef struct {
    Shop *shop;
    String api_key;
    String message;
} GrpcRequest;

typedef struct {
    GrpcCode code;
    String content; /* the reply message if the code is OK, else the status text */
} GrpcResult;

typedef struct {
    const char *path;
    bool streaming; /* answers each of any number of messages; otherwise takes exactly one */
    GrpcResult (*call)(Arena *arena, const GrpcRequest *request);
} GrpcMethod;

/* NULL if the server has no such method. */
const GrpcMethod *grpc_find_method(String path);

#endif
