/* types.h: finds a method among a project's protobuf types, and converts its messages. Internal to
 * `wire`. Every function may be called from any thread. */
#ifndef AAT_WIRE_PROTOBUF_TYPES_H
#define AAT_WIRE_PROTOBUF_TYPES_H

#include "wire/proto.h"
#include "wire/protobuf/library.h"

/* A message type and the pool that it is in. */
typedef struct {
    const ProtobufPool *pool;
    const ProtobufMessage *message;
} MessageType;

typedef struct {
    MessageType request, reply;
    bool gives_stream;
} Method;

typedef enum {
    METHOD_FOUND,
    METHOD_UNASKED, /* the server may know it, and has not been asked */
    METHOD_INVALID, /* unknown, or it takes a stream, or the files do not load */
} MethodLookup;

/* Says why a method is invalid in `error`, unless that is NULL. */
MethodLookup types_find_method(const ProtoTypes *types, String rpc, Method *method,
                               Location location, Error *error);

/* `pkg.Service` of `pkg.Service/Method`. */
String rpc_service(String rpc);

/* One of the google.rpc or reflection messages. Call types_find_method first. */
MessageType types_standard(const ProtoTypes *types, const char *name);

/* Keeps what a server said of a service. Takes the sealed pool over. */
void types_learn(const ProtoTypes *types, String service, ProtobufPool *pool);

/* The pool of the files, once they have loaded. */
const ProtobufPool *types_declared(const ProtoTypes *types);

/* The pool that should hold the service, or NULL if the server has yet to be asked. */
const ProtobufPool *types_pool_for(const ProtoTypes *types, String service);

/* Appends what it receives. */
ProtobufSink sink_of(Buffer *buffer);

/* The field that `key` names, in either spelling. */
bool message_find_field(const ProtobufMessage *message, String key, ProtobufField *field);

/* Adds an error that `message` has no field `key`, with a hint. Returns false. */
bool message_lacks_field(const ProtobufMessage *message, String key, Location location,
                         Error *error);

/* Whether JSON writes this well-known type in a form of its own, and not as its fields. */
bool message_has_special_json(const ProtobufMessage *message);

/* From JSON to the binary form. Refuses an unknown field and a value of the wrong type. */
bool message_encode(Arena *arena, MessageType type, String json, String *bytes, Error *error);

/* From the binary form to JSON. */
bool message_decode(Arena *arena, MessageType type, String bytes, String *json, Error *error);

#endif
