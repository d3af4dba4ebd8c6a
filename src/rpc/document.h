/* document.h: the parts of an OpenAPI document that both translations write. */
#ifndef AAT_RPC_DOCUMENT_H
#define AAT_RPC_DOCUMENT_H

#include "rpc/extensions.h"

/* An operation that takes and answers JSON of these schemas. */
Value *rpc_operation(Arena *arena, const char *id, const NameList *tags, const Value *request,
                     const Value *reply);

/* `method` is in lower case. */
void rpc_add_path(Arena *arena, Value *paths, const char *path, const char *method,
                  const Value *operation);

Value *rpc_document(Arena *arena, const char *title, const Value *paths, const Value *schemas);

/* An object with one member. */
Value *object_with(Arena *arena, const char *key, const Value *value);

#endif
