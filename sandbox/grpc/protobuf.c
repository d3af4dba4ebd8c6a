#include "grpc/protobuf.h"

static bool read_varint(String *rest, uint64_t *integer) {
    *integer = 0;
    for (size_t i = 0; i < rest->length && i < 10; i++) {
        unsigned char byte = (unsigned char)rest->bytes[i];
        *integer |= (uint64_t)(byte & 0x7F) << (7 * i);
        if (byte < 0x80) {
            *rest = string_slice(*rest, i + 1, NOT_FOUND);
            return true;
        }
    }
    return false;
}

static bool read_bytes(String *rest, uint64_t length, String *bytes) {
    if (length > rest->length)
        return false;
    *bytes = string_slice(*rest, 0, length);
    *rest = string_slice(*rest, length, NOT_FOUND);
    return true;
}

bool protobuf_read_field(String *message, WireField *field) {
    uint64_t tag, length;
    if (!read_varint(message, &tag) || tag >> 3 == 0)
        return false;
    *field = (WireField){.number = tag >> 3, .type = (WireType)(tag & 7)};
    switch (field->type) {
    case WIRE_VARINT:
        return read_varint(message, &field->integer);
    case WIRE_FIXED64:
        return read_bytes(message, 8, &field->bytes);
    case WIRE_BYTES:
        return read_varint(message, &length) && read_bytes(message, length, &field->bytes);
    case WIRE_FIXED32:
        return read_bytes(message, 4, &field->bytes);
    }
    return false;
}

static void write_varint(Buffer *out, uint64_t integer) {
    for (; integer >= 0x80; integer >>= 7)
        buffer_add_byte(out, (char)(integer | 0x80));
    buffer_add_byte(out, (char)integer);
}

void protobuf_write_integer(Buffer *out, unsigned number, uint64_t integer) {
    write_varint(out, number << 3 | WIRE_VARINT);
    write_varint(out, integer);
}

void protobuf_write_bytes(Buffer *out, unsigned number, String bytes) {
    write_varint(out, number << 3 | WIRE_BYTES);
    write_varint(out, bytes.length);
    buffer_add(out, bytes);
}

void protobuf_write_text(Buffer *out, unsigned number, const char *text) {
    protobuf_write_bytes(out, number, string_of(text));
}
