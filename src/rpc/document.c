#include "rpc/document.h"

Value *object_with(Arena *arena, const char *key, const Value *value) {
    Value *object = value_object(arena);
    value_add(arena, object, key, value);
    return object;
}

static Value *json_content(Arena *arena, const Value *schema) {
    return object_with(
        arena, "content",
        object_with(arena, "application/json", object_with(arena, "schema", schema)));
}

Value *rpc_operation(Arena *arena, const char *id, const NameList *tags, const Value *request,
                     const Value *reply) {
    Value *operation = object_with(arena, "operationId", value_text(arena, id));
    Value *body = json_content(arena, request), *success = json_content(arena, reply);
    Value *responses = object_with(arena, "200", success);
    value_add_flag(arena, body, "required", true);
    value_add_text(arena, success, "description", "Its answer");
    value_add(arena, responses, "default",
              object_with(arena, "description", value_text(arena, "An error")));
    value_add(arena, operation, "tags", value_names(arena, tags));
    value_add(arena, operation, "requestBody", body);
    value_add(arena, operation, "responses", responses);
    return operation;
}

void rpc_add_path(Arena *arena, Value *paths, const char *path, const char *method,
                  const Value *operation) {
    value_add(arena, paths, path, object_with(arena, method, operation));
}

Value *rpc_document(Arena *arena, const char *title, const Value *paths, const Value *schemas) {
    Value *document = object_with(arena, "openapi", value_text(arena, "3.1.0"));
    Value *info = object_with(arena, "title", value_text(arena, title));
    value_add_text(arena, info, "version", "1");
    value_add(arena, document, "info", info);
    value_add(arena, document, "paths", paths);
    value_add(arena, document, "components", object_with(arena, "schemas", schemas));
    return document;
}
