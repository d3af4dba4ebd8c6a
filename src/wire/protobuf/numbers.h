/* numbers.h: spells a message's numbers so that the library reads them as proto3 JSON does. It
 * refuses "1e3" for an integer, rounds 9.007199254740993e15, and drops the sign of -0. */
#ifndef AAT_WIRE_PROTOBUF_NUMBERS_H
#define AAT_WIRE_PROTOBUF_NUMBERS_H

#include "wire/protobuf/types.h"

/* `value` itself if nothing needs another spelling. What does not fit `message` is left alone. */
const Value *message_respell_numbers(Arena *arena, const ProtobufMessage *message,
                                     const Value *value);

#endif
