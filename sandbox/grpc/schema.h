/* schema.h: examples/shop/proto/payments.proto as tables, which drive decoding, encoding and the
 * descriptor that reflection serves. A test compares that descriptor with protoc's. */
#ifndef AAT_SANDBOX_GRPC_SCHEMA_H
#define AAT_SANDBOX_GRPC_SCHEMA_H

#include "data/value.h"

#define SCHEMA_FILE "payments.proto"
#define SCHEMA_PACKAGE "shop.v1"
#define SCHEMA_SERVICE "Payments"
#define SCHEMA_METHOD "Charge"

/* A ChargeRequest as an object with the HTTP API's names. NULL if the bytes are not one. */
const Value *schema_decode_request(Arena *arena, String message);

/* A ChargeResponse from the HTTP API's reply. */
String schema_encode_response(Arena *arena, const Value *payment);

/* The file's google.protobuf.FileDescriptorProto, serialized. */
String schema_descriptor(Arena *arena);

/* Whether the file defines this fully qualified name. */
bool schema_has_symbol(Arena *arena, String symbol);

#endif
