/* schema.h: message types as JSON Schemas that refer to each other. Internal to `wire`. */
#ifndef AAT_WIRE_PROTOBUF_SCHEMA_H
#define AAT_WIRE_PROTOBUF_SCHEMA_H

#include "base/map.h"
#include "wire/protobuf/types.h"

typedef struct Definitions Definitions;

struct Definitions {
    Arena *arena;
    const char *prefix; /* of each $ref */

    /* May add to the schema of the field at `index`, and returns whether it is required. Or NULL.
     */
    bool (*annotate)(const Definitions *definitions, const ProtobufMessage *message, size_t index,
                     Value *schema);
    const ProtoTypes *types;

    Map seen; /* by name */
    LIST(const ProtobufMessage *) wanted;
};

/* A $ref, or the schema itself for a type that JSON writes in a form of its own. */
Value *definitions_refer(Definitions *definitions, const ProtobufMessage *message);

/* The schema of each message that was referred to, by its name. */
Value *definitions_finish(Definitions *definitions);

#endif
