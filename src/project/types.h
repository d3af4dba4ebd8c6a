/* types.h: the types of a graph's inputs and outputs. */
#ifndef AAT_PROJECT_TYPES_H
#define AAT_PROJECT_TYPES_H

#include "project/decode.h"

typedef enum {
    TYPE_STRING,
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_BOOLEAN,
    TYPE_DATE,
    TYPE_DATETIME,
    TYPE_MONEY,
    TYPE_ENUM,
    TYPE_ARRAY,
    TYPE_CUSTOM, /* any other name, `object` and `number` too; carries any value */
} TypeKind;

typedef struct DataType DataType;

struct DataType {
    TypeKind kind;
    const char *name;        /* as written, trimmed */
    NameList members;        /* of an enum */
    const DataType *element; /* of an array */
};

Decode decode_type; /* const DataType * */

/* Converts a resolved input, or an output read from a header. Gives `value` itself, which may be
 * NULL, where the type converts nothing or the conversion fails. */
const Value *type_coerce(Arena *arena, const DataType *type, const Value *value);

/* The shape check: an array type needs a list whose items fit, and a built-in or enum type refuses
 * a mapping. Null, custom types and strings that hold `{{` pass. Returns the part of `value` that
 * does not fit, or NULL. */
const Value *type_misfit(const DataType *type, const Value *value);

/* The same, as an error about `subject`, such as `input "days"`. */
bool type_check_shape(const DataType *type, const Value *value, const char *subject, Error *error);

#endif
