/* rpc_keys.h: the keys of a gRPC method, which are fields of its message. Internal to `operation`.
 */
#ifndef AAT_OPERATION_RPC_KEYS_H
#define AAT_OPERATION_RPC_KEYS_H

#include "operation/operation.h"

/* Makes it required, and all that holds it. Accepts NULL. */
void field_require(const RequestField *field);

/* Makes each field that the method's HTTP form has in its path required, and a reference to the
 * kind that the path gives it. Returns the one that is its subject, or NULL. */
const RequestField *operation_mark_rpc_keys(Arena *arena, Operation *operation);

#endif
