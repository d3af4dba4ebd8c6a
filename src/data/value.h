/* value.h: the one tree type for YAML, JSON, inputs, outputs and records.
 *
 * Keys keep their order, numbers keep their exact text, strings carry a length, and each value
 * knows where it came from. A NULL `Value *` means "absent", which differs from null; every
 * function that reads a value accepts it. Values are shared freely, so change only a container
 * that you made. Constructors borrow the strings and children that they are given. */
#ifndef AAT_DATA_VALUE_H
#define AAT_DATA_VALUE_H

#include "base/error.h"

/* The deepest nesting that any parser accepts. */
#define NESTING_LIMIT 512

typedef enum {
    VALUE_NULL,
    VALUE_BOOLEAN,
    VALUE_NUMBER,
    VALUE_STRING,
    VALUE_ARRAY,
    VALUE_OBJECT,
} ValueKind;

typedef enum {
    VALUE_PLAIN = 1,   /* a YAML scalar without quotes: `yes` or `2031-05-04`, not `"yes"` */
    VALUE_ALIASED = 2, /* reached through a YAML alias, or a mapping that has a merge key */
} ValueFlag;

typedef struct Value Value;

typedef struct {
    String key;
    const Value *value;
    uint32_t line, column; /* of the key; see member_location */
} Member;

struct Value {
    ValueKind kind : 8;
    unsigned flags : 8;
    bool boolean;
    uint32_t capacity;
    union {
        String text; /* a string's bytes, or a number's text in JSON's syntax */
        struct {
            union {
                const Value **items;
                Member *members;
            };
            size_t count;
        };
    };
    const char *spelling; /* a YAML number, boolean or null as written (007, True); else NULL */
    Location location;
};

/* Both do nothing for a value of another kind. `item` is a `const Value *`, `member` a
 * `const Member *`. */
#define VALUE_EACH_ITEM(item, array)                                                               \
    for (const Value *item, *const *item##_at = value_items(array),                                \
                                   *const *item##_end = value_items_end(array);                    \
         item##_at != item##_end && ((item = *item##_at), true); item##_at++)
#define VALUE_EACH_MEMBER(member, object)                                                          \
    for (const Member *member = value_members(object), *member##_end = value_members_end(object);  \
         member != member##_end; member++)

/* Making values. */

const Value *value_null(void);
const Value *value_boolean(bool boolean);
Value *value_string(Arena *arena, String text);

/* A string from a C string; NULL gives NULL. */
Value *value_text(Arena *arena, const char *text);
Value *value_integer(Arena *arena, int64_t number);
Value *value_unsigned(Arena *arena, uint64_t number);

/* In the shortest plain decimal that reads back the same. Null if it is not finite. */
Value *value_double(Arena *arena, double number);

/* `text` must be a JSON number (number_is_valid). */
Value *value_number(Arena *arena, String text);

Value *value_array(Arena *arena);
Value *value_object(Arena *arena);

/* An array of strings. */
Value *value_names(Arena *arena, const NameList *names);

/* A NULL item is pushed as null. */
void value_push(Arena *arena, Value *array, const Value *item);

/* Appends a member without looking for its key. A NULL value adds nothing, which suits optional
 * keys. */
void value_add(Arena *arena, Value *object, const char *key, const Value *value);
void value_add_member(Arena *arena, Value *object, String key, const Value *value);
void value_add_integer(Arena *arena, Value *object, const char *key, int64_t number);

/* Adds nothing for NULL or "". */
void value_add_text(Arena *arena, Value *object, const char *key, const char *text);
void value_add_string(Arena *arena, Value *object, const char *key, String text);

/* These add nothing for false, for 0, for no names, and where value_is_empty. */
void value_add_flag(Arena *arena, Value *object, const char *key, bool flag);
void value_add_count(Arena *arena, Value *object, const char *key, int64_t count);
void value_add_names(Arena *arena, Value *object, const char *key, const NameList *names);
void value_add_filled(Arena *arena, Value *object, const char *key, const Value *value);

/* Replaces the member of that key, or appends one. A NULL value removes it. */
void value_set(Arena *arena, Value *object, String key, const Value *value);

/* Replaces an item, or a member's value. `index` must be below value_count. */
void value_set_child(Value *container, size_t index, const Value *child);

/* The same in `*copy`, which stays NULL until a child differs from that of `container`. */
void value_replace_child(Arena *arena, const Value *container, Value **copy, size_t index,
                         const Value *child);

/* A copy that shares nothing with the original but the Source of its locations. */
Value *value_copy(Arena *arena, const Value *value);

/* A container that may be changed, holding the same children. */
Value *value_copy_shallow(Arena *arena, const Value *value);

/* The same for an object; a new one for anything else. */
Value *value_object_from(Arena *arena, const Value *object);

/* Sorts an object's own members bytewise by key. */
void value_sort_members(Value *object);

/* Reading values. */

static inline bool value_is(const Value *value, ValueKind kind) {
    return value && value->kind == kind;
}

/* A string or a number: the kinds that have `text`. */
static inline bool value_has_text(const Value *value) {
    return value_is(value, VALUE_STRING) || value_is(value, VALUE_NUMBER);
}

/* Absent or null. */
static inline bool value_is_unset(const Value *value) {
    return !value || value->kind == VALUE_NULL;
}

static inline bool value_is_true(const Value *value) {
    return value_is(value, VALUE_BOOLEAN) && value->boolean;
}

static inline bool value_is_false(const Value *value) {
    return value_is(value, VALUE_BOOLEAN) && !value->boolean;
}

/* The items or members of a container; 0 for anything else. */
static inline size_t value_count(const Value *value) {
    return value_is(value, VALUE_ARRAY) || value_is(value, VALUE_OBJECT) ? value->count : 0;
}

static inline Location value_location(const Value *value) {
    return value ? value->location : NO_LOCATION;
}

/* Absent, null, "", [] or {}. */
bool value_is_empty(const Value *value);

/* The first member of that key, or NULL. Linear: index a large object with a Map. */
const Member *value_member(const Value *object, String key);
const Value *value_lookup(const Value *object, String key);

/* Inline, so that the length of a literal key is known when compiling. */
static inline const Value *value_get(const Value *object, const char *key) {
    return value_lookup(object, string_of(key));
}

/* An item, or a member's value. `index` must be below value_count. */
static inline const Value *value_child(const Value *container, size_t index) {
    return container->kind == VALUE_ARRAY ? container->items[index]
                                          : container->members[index].value;
}

/* NULL past the end, or if it is no array. */
const Value *value_at(const Value *array, size_t index);

/* A string's bytes; empty for anything else. */
String value_as_string(const Value *value);

static inline String value_get_string(const Value *object, const char *key) {
    return value_as_string(value_get(object, key));
}

/* A number that is whole and fits; `fallback` for anything else. */
int64_t value_as_integer(const Value *value, int64_t fallback);

/* Whether it is a string equal to `text`. */
bool value_is_text(const Value *value, const char *text);

/* A scalar as its file spelled it (007 stays 007); empty for a container. */
String value_spelling(const Value *value);

/* The text of a value: a string as it is, a number without an exponent, true or false, nothing for
 * null or absent, and a container as compact JSON with sorted keys. */
String value_to_text(Arena *arena, const Value *value);

/* The same, as string_printable has it. */
const char *value_printable(Arena *arena, const Value *value);

/* Structural: numbers by value, arrays in order, objects in any order. Absent equals absent. */
bool value_equal(const Value *a, const Value *b);

/* Whether one of the array's items is equal to `item`. */
bool value_has_item(const Value *array, const Value *item);

/* Whether `text` is the value_to_text of a leaf at any depth: both 7 and "7" hold 7. */
bool value_holds_text(Arena *arena, const Value *value, String text);

/* "null", "boolean", "number", "string", "array" or "object". */
const char *value_kind_name(ValueKind kind);

/* For messages about files: "a list", "a mapping", "a number", "nothing" and so on. */
const char *value_describe(const Value *value);

Location member_location(const Member *member);

/* For the loop macros. */
static inline const Value *const *value_items(const Value *array) {
    return value_is(array, VALUE_ARRAY) && array->count ? array->items : NULL;
}

static inline const Value *const *value_items_end(const Value *array) {
    return value_items(array) ? array->items + array->count : NULL;
}

static inline const Member *value_members(const Value *object) {
    return value_is(object, VALUE_OBJECT) && object->count ? object->members : NULL;
}

static inline const Member *value_members_end(const Value *object) {
    return value_members(object) ? object->members + object->count : NULL;
}

#endif
