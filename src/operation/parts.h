/* parts.h: walks an operation's tree of fields wherever a value leads.
 *
 * The tree is bounded, and holds only what ought to be sent. A request or a case may hold more: a
 * member that is read-only or undeclared, the tenth level of a recursive schema, a parameter that
 * only a template writes. For those, each function here grows a field in `arena`, by the tree's own
 * rules. The operation does not list it, and so stays read-only for every thread. */
#ifndef AAT_OPERATION_PARTS_H
#define AAT_OPERATION_PARTS_H

#include "operation/operation.h"

const RequestField *field_of_parameter(Arena *arena, const Operation *operation,
                                       const OpenApiParameter *parameter);

/* The body as it travels, which the spec describes by `schema`. If that is an envelope around the
 * operation's body, as a GraphQL request is around its variables, field_member leads on to it. */
const RequestField *field_of_body(Arena *arena, const Operation *operation, const Schema *schema);

/* The properties that the spec declares, in its order, and then those that the server asked for. */
RequestFields field_members(Arena *arena, const RequestField *object);

/* These never return NULL: where nothing describes the part, its `schema` is NULL. */
const RequestField *field_member(Arena *arena, const RequestField *object, String name);
const RequestField *field_element(Arena *arena, const RequestField *array, size_t index);

/* One for each branch of its schema. */
const RequestField *field_alternative(Arena *arena, const RequestField *choice, size_t index);
RequestFields field_alternatives(Arena *arena, const RequestField *choice);

#endif
