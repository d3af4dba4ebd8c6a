/* state.h: what stands behind an OpenApi, and the steps that compile one operation. */
#ifndef AAT_OPENAPI_MODEL_STATE_H
#define AAT_OPENAPI_MODEL_STATE_H

#include "openapi/openapi.h"
#include "openapi/schema/compiled.h"

typedef struct {
    DocumentPlace path_item, operation;
    const OpenApiOperation *_Atomic compiled;
} EntryState;

typedef struct OpenApiState {
    SchemaStore *store; /* its lock and arena serve the whole document */
    DocumentPlace root;
    bool is_swagger;
    LIST(EntryState) entries; /* beside the public ones */
    Map by_id, by_route;
    size_t flaws_reported;
} OpenApiState;

/* One operation being compiled, under the store's lock. */
typedef struct {
    const OpenApi *spec;
    SchemaStore *store;
    Arena *arena;
    bool is_swagger;
    OpenApiOperation *operation;
    DocumentPlace place, path_item;
    Location defect_location;
} OperationBuilder;

/* entries.c */
void openapi_list_entries(OpenApi *spec);

/* The base path that the first of `servers` gives, or NULL if there is none. */
const char *openapi_server_path(Arena *arena, const Value *servers);

/* operation.c */

/* Disables the operation. The first defect is the one kept. */
void builder_fail(OperationBuilder *builder, const Value *where, const char *defect);

/* Where a value nested in `parent` leads once references are followed. Its `value` is NULL if it is
 * absent, or after a failure, which disables the operation. */
DocumentPlace builder_follow(OperationBuilder *builder, DocumentPlace parent, const Value *value);

/* NULL if `value` is absent. A reference that leads nowhere disables the operation. */
const Schema *builder_schema(OperationBuilder *builder, DocumentPlace parent, const Value *value);

/* The `example` and `examples` of a parameter or a media type, as an array; or NULL. */
const Value *builder_examples(OperationBuilder *builder, DocumentPlace holder);

/* parameters.c */
typedef LIST(DocumentPlace) ParameterPlaces;

/* Fills the operation's parameters, and returns those that describe a Swagger 2.0 body. */
ParameterPlaces builder_read_parameters(OperationBuilder *builder);
OpenApiParameter builder_parameter(OperationBuilder *builder, DocumentPlace place, String name,
                                   ParameterLocation location);

/* Sets `style` and `explode` from a parameter or an encoding, or else to their defaults. */
void parameter_read_style(OpenApiParameter *parameter, const Value *written);

/* bodies.c */
void builder_read_body(OperationBuilder *builder, const ParameterPlaces *swagger_parameters);
OpenApiContent builder_content(OperationBuilder *builder, DocumentPlace holder);
OpenApiContent builder_swagger_content(OperationBuilder *builder, const char *key,
                                       const char *fallback, const Schema *schema);

/* segments.c */

/* What stands in a pair of braces, and a whole path, less the marks of a router. */
String path_variable_name(Arena *arena, String written);
const char *path_without_marks(Arena *arena, String path);

/* Sets a path parameter's `segments`, and gives it a pattern if only its braces tell its form. */
void builder_read_segments(OperationBuilder *builder, OpenApiParameter *parameter,
                           const Value *written);

/* responses.c */
void builder_read_responses(OperationBuilder *builder);

/* security.c */
void builder_read_security(OperationBuilder *builder);

#endif
