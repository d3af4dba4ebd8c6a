/* fields.h: says what the fields of an operation's request mean. */
#ifndef AAT_OPERATION_FIELDS_H
#define AAT_OPERATION_FIELDS_H

#include "operation/operation.h"

/* Fills `shape`, `segment`, `noun`, the answer and the fields of an operation that has
 * `declared`. */
void operation_outline(Arena *arena, Operation *operation);

/* Marks one of its fields as naming the resource that it is about. The first is its `subject`. */
void operation_set_subject(Operation *operation, const RequestField *field);

/* The next two are for its values from that index on. */

/* Sets `input`, `noun` and `is_id`. */
void operation_name_fields(Arena *arena, const Operation *operation, size_t from);

/* Sets `is_reference`, `names_kind`, `widens` and `may_widen`, once the subject and the catalog's
 * nouns and keys are known. */
void operation_mark_fields(Arena *arena, const Operation *operation, size_t from);

/* Does both, but for `input`, to one field that the operation does not list. Returns it. */
RequestField *field_interpret(Arena *arena, RequestField *field);

/* Such a field that lies in `field`, which is taken to be of that kind. `name` is NULL for an
 * element or an alternative. */
RequestField *field_grow(Arena *arena, const RequestField *field, FieldKind kind,
                         const Schema *schema, const String *name);

/* Whether its name or its description says that it holds an ID, or a list of them, so that no other
 * value is worth making up for it. `is_reference` is the wider suspicion that guards a write. */
bool field_is_for_ids(Arena *arena, const RequestField *field);

/* Whether that value turns a switch on, or picks another mode than the default. */
bool field_is_switched_on(Arena *arena, const RequestField *field, const Value *value);

/* Whether a name says that the write would then reach further: `force`, or `mode: replace`. */
bool field_value_widens(Arena *arena, const Operation *operation, const RequestField *field,
                        const Value *value);

#endif
