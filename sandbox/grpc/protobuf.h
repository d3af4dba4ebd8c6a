/* protobuf.h: the protobuf wire format, field by field.
 *
 * The sandbox has two flat messages, and shares no protobuf code with the client that it tests. */
#ifndef AAT_SANDBOX_GRPC_PROTOBUF_H
#define AAT_SANDBOX_GRPC_PROTOBUF_H

#include "base/buffer.h"

typedef enum { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 } WireType;

typedef struct {
    uint64_t number;
    WireType type;
    uint64_t integer; /* of WIRE_VARINT */
    String bytes;     /* of the other types */
} WireField;

/* Takes the next field off `*message`. False if the bytes are not a field, or are a group. */
bool protobuf_read_field(String *message, WireField *field);

void protobuf_write_integer(Buffer *out, unsigned number, uint64_t integer);

/* Also for a nested message, given as its bytes. */
void protobuf_write_bytes(Buffer *out, unsigned number, String bytes);
void protobuf_write_text(Buffer *out, unsigned number, const char *text);

#endif
