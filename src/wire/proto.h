/* proto.h: the protobuf types of gRPC methods, and checks of templates against them.
 *
 * `rpc` is always `pkg.Service/Method`. Every function may be called from any thread. */
#ifndef AAT_WIRE_PROTO_H
#define AAT_WIRE_PROTO_H

#include "lang/layout.h"

/* Stands among `files` for "ask the server". */
#define PROTO_REFLECTION "reflection"

typedef struct ProtoTypes ProtoTypes;

/* Reads nothing yet, so a run without gRPC pays nothing. Each of `files` is the path of a binary
 * descriptor set or of a .proto file, or the word PROTO_REFLECTION. Imports are looked up beside
 * the file and in `import_paths`, which may be NULL. `location` is where the files were named.
 * The lists are copied, and the result lives as long as `arena`. Make one for each distinct list of
 * files, and let nodes share it. */
const ProtoTypes *proto_types_create(Arena *arena, const NameList *files,
                                     const NameList *import_paths, Location location);

/* Reads the files, once. Every call reports what was wrong with them. The functions below load
 * them too, so this is only for reporting such a problem once rather than for each node. */
bool proto_types_load(const ProtoTypes *types, Error *error);

/* The checks add to `error`, at `location`, and return false if they did. What only reflection
 * could tell passes, since they use no network. The last two pass if the first would fail. */

/* The service and the method exist, and the method is unary. */
bool proto_check_method(const ProtoTypes *types, String rpc, Location location, Error *error);

/* Each field of a template's `message` that holds an input is one that the request type has. A
 * problem is placed at the input's placeholder. */
bool proto_check_message(const ProtoTypes *types, String rpc, const Layout *layout, Error *error);

/* The reply can hold something at `path`, an extract path as written. */
bool proto_check_reply_path(const ProtoTypes *types, String rpc, String path, Location location,
                            Error *error);

typedef enum { PROTO_REQUEST, PROTO_REPLY } ProtoSide;

/* The message's JSON form as a JSON Schema (2020-12) in `arena`, or NULL if the method is unknown.
 * With reflection, a method is known once it has been called.
 *
 * The root is an object schema. Fields of message type are `{"$ref": "#/$defs/pkg.Name"}`, and may
 * recur. Properties have their JSON names; none is required and no others are allowed. Each has
 * `x-proto-name`, and `x-proto-oneof` if it belongs to a oneof, of which one member may be set.
 *
 *     int32, uint32    {type: integer, format: int32|uint32, minimum, maximum}
 *     int64, uint64    {type: string, format: int64|uint64, pattern}
 *     float, double    {type: number, format: float|double}
 *     bytes; enum      {type: string, format: byte}; {type: string, enum: [names]}
 *     repeated; map    {type: array, items}; {type: object, additionalProperties}
 *     Timestamp        {type: string, format: date-time}, and so on for the well-known types
 *
 * The codec refuses what breaks this schema, so such a case would be `not-sent`. */
const Value *proto_schema(Arena *arena, const ProtoTypes *types, String rpc, ProtoSide side);

/* Whether the codec would take `message`, JSON text, as the method's request. */
bool proto_message_is_valid(const ProtoTypes *types, String rpc, String message);

#endif
