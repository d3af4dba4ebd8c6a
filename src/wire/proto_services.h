/* proto_services.h: every method that some protobuf types have, for a caller with no project to
 * name them. */
#ifndef AAT_WIRE_PROTO_SERVICES_H
#define AAT_WIRE_PROTO_SERVICES_H

#include "wire/client.h"

/* Where the schemas of `ProtoServices` refer to each other. */
#define PROTO_SCHEMA_PREFIX "#/components/schemas/"

typedef struct {
    const char *service, *name;
    bool takes_stream, gives_stream;
    bool has_no_side_effects;     /* by its idempotency_level */
    const char *http_method;      /* of its google.api.http, in lower case; or NULL */
    String http_path;             /* such as /v1/shelves/{shelf} */
    const Value *request, *reply; /* schemas */
} ProtoServiceMethod;

/* The schemas are those of proto_schema, with what the annotations add: `required`, `readOnly`,
 * `description`, and `x-aat-kind` for a field that names a resource. An enum's unspecified value
 * comes last. */
typedef struct {
    LIST(ProtoServiceMethod) methods;
    const Value *schemas; /* by the full name of each message */
} ProtoServices;

/* Asks the server at `request`'s base URL for its services and their types, which `types` then
 * knows. Those of gRPC itself, such as health checks, are left out. */
bool proto_reflect_services(Arena *arena, Client *client, const Request *request,
                            const ProtoTypes *types, NameList *services, Error *error);

/* The methods of the files, and then those of `reflected`. False if the files do not load. */
bool proto_describe_services(Arena *arena, const ProtoTypes *types, const NameList *reflected,
                             ProtoServices *services, Error *error);

/* The files and their imports as one descriptor set; empty if there are none. */
String proto_descriptor_set(Arena *arena, const ProtoTypes *types);

#endif
