/* tree.h: takes a request apart into its tree of fields. It says nothing of what they mean: that is
 * for fields.h. Pure. */
#ifndef AAT_OPERATION_TREE_H
#define AAT_OPERATION_TREE_H

#include "operation/operation.h"

typedef enum {
    /* Down to the scalars, so that each can be given a value of its own or another call's. Bounded
     * in depth and number, whatever the schemas. */
    TREE_DEEP,
    /* As a person would fill it in: the parameters and the body's top-level properties, those of
     * all its alternatives together. */
    TREE_FLAT,
} TreeDepth;

/* Sets `media`, `patching`, `roots` and `values` of an operation that has `declared`. A header
 * or form field whose name cannot be sent is left out. The inputs are not yet named. */
void operation_grow_tree(Arena *arena, Operation *operation, TreeDepth depth);

/* Adds a property that the bounds of a deep tree left out of an object of the body. Its values come
 * last in `values`. False if the object has it already, or it cannot be sent. */
bool operation_grow_property(Arena *arena, Operation *operation, RequestField *object,
                             const SchemaProperty *property);

/* A FIELD_VALUE that lies in `parent`, which does not list it. `name` is NULL for an element or an
 * alternative. */
RequestField *field_child(Arena *arena, const RequestField *parent, const Schema *schema,
                          const String *name);

/* Whether the property must be sent with the object. A patch need hold nothing. */
bool field_requires(const RequestField *object, const SchemaProperty *property);

#endif
