/* codec.h: turns the structs that events carry into the archive's JSON, and back.
 *
 * A RecordType has a row for each key, in the order written. Writing, reading, copying and
 * redacting all follow the rows, so a new key is a member and a row. A key is left out if its
 * member is NULL, empty, zero or false. Reading never fails: a key that is unknown, or of another
 * type, is as good as absent. */
#ifndef AAT_MODEL_RECORDS_CODEC_H
#define AAT_MODEL_RECORDS_CODEC_H

#include "base/buffer.h"
#include "data/value.h"

typedef enum {
    KEY_TEXT,     /* const char *; read as NULL rather than "" */
    KEY_STRING,   /* String */
    KEY_FLAG,     /* bool */
    KEY_COUNT,    /* int64_t; read as 0 if it is negative or absurd */
    KEY_VALUE,    /* const Value *; only NULL is left out */
    KEY_NAMES,    /* NameList */
    KEY_POINTER,  /* to another record */
    KEY_EMBEDDED, /* another record, which is empty if all its members are */
    KEY_LIST,     /* a LIST of records */
} KeyKind;

typedef enum {
    ALWAYS = 1,    /* written even if it is empty */
    READ_ONLY = 2, /* another spelling that readers accept */
    /* Without one of these, every string in the member is searched for secrets. */
    OUR_WORD = 4, /* an ID, or a word of ours: a short secret that equals it must not hide it */
    HOLDS_HEADERS = 8, /* some are hidden for their name */
    HOLDS_BASE64 = 16,
    HOLDS_PLAN = 32,
} KeyTrait;

typedef struct RecordType RecordType;

typedef struct {
    String name;
    size_t offset;
    KeyKind kind;
    unsigned traits;
    const RecordType *type; /* of the record or records in it */
    size_t guard;           /* see KEY_IF: the offset of a bool, plus 1 */
} RecordKey;

struct RecordType {
    size_t size;
    const RecordKey *keys; /* up to one without a name */
};

/* What any LIST looks like. */
typedef LIST(char) RecordList;

static inline RecordList record_list_at(const void *member) {
    RecordList list;
    memcpy(&list, member, sizeof list);
    return list;
}

/* clang-format off */
#define KEY_PLACE(Type, member, name) {name, sizeof(name) - 1}, offsetof(Type, member)
#define KEY_KIND(Type, member) _Generic(((Type *)0)->member, \
    const char *: KEY_TEXT, String: KEY_STRING, bool: KEY_FLAG, int64_t: KEY_COUNT, \
    const Value *: KEY_VALUE, NameList: KEY_NAMES)

/* The rows. The compiler finds the kind of a plain member. */
#define KEY(Type, member, name, traits) \
    {KEY_PLACE(Type, member, name), KEY_KIND(Type, member), traits}
#define NESTED(Type, member, name, kind, type, traits) \
    {KEY_PLACE(Type, member, name), kind, traits, &(type)}
/* Written exactly when the bool `guard` is set, and sets it when read. */
#define KEY_IF(Type, member, name, guard) \
    {KEY_PLACE(Type, member, name), KEY_KIND(Type, member), 0, NULL, offsetof(Type, guard) + 1}

#define RECORD_TYPE(Type, ...) {sizeof(Type), (const RecordKey[]){__VA_ARGS__, {.offset = 0}}}
/* clang-format on */

#define RECORD_EACH_KEY(key, type) for (const RecordKey *key = (type)->keys; key->name.bytes; key++)

/* Appends it as compact JSON in valid UTF-8. */
void record_write(Buffer *out, const RecordType *type, const void *record);

/* An object that borrows from the record; the second has the keys that --json uses. NULL gives
 * NULL. */
Value *record_value(Arena *arena, const RecordType *type, const void *record);
Value *record_snake_case(Arena *arena, const RecordType *type, const void *record);

/* The same for a LIST of records; NULL if it is empty. */
Value *record_list_value(Arena *arena, const RecordType *type, const void *list);
Value *record_list_snake_case(Arena *arena, const RecordType *type, const void *list);

/* A record that borrows from `object`; an empty one if that is no object. */
void *record_read(Arena *arena, const RecordType *type, const Value *object);

/* Has the members that `type` has rows for, and shares no memory. NULL gives NULL. */
void *record_copy(Arena *arena, const RecordType *type, const void *record);

#endif
