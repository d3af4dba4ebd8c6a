/* decode.h: strict decoding of a Value into structs, driven by tables.
 *
 *     static const Shape retry_shape = SHAPE(Retry, "a retry block",
 *         {"max", decode_count, offsetof(Retry, max), FIELD_REQUIRED},
 *         {"on", decode_names, offsetof(Retry, on)},
 *         {"mode", decode_choice, offsetof(Retry, mode), .detail = mode_names},
 *         FIELD_LOCATION(Retry, location));
 *
 * An unknown key is an error with a hint. A null value is the same as no key, so the target keeps
 * what it held. Decoding goes on after a problem, so that a file's are reported together. What is
 * decoded lives in the decoder's arena and borrows from the Value. */
#ifndef AAT_PROJECT_DECODE_H
#define AAT_PROJECT_DECODE_H

#include "base/clock.h"
#include "base/map.h"
#include "base/regex.h"
#include "data/value.h"

typedef struct Field Field;

typedef struct {
    Arena *arena;
    Error *error;
    const char *directory; /* where decode_path starts; NULL for the working directory */
    void *context;         /* for the caller's own Decode functions */

    /* Check keys and shapes, but not what scalars say or what is missing: for a document whose
     * variables are not filled in yet. */
    bool outline_only;

    /* While a key is decoded: its row, and its name for messages. */
    const Field *field;
    const char *key;
} Decoder;

/* Fills `target` from `value`. Returns false if it added an error. */
typedef bool Decode(Decoder *decoder, const Value *value, void *target);

typedef enum {
    FIELD_REQUIRED = 1,   /* must be there, and neither null nor "" */
    FIELD_TAKES_NULL = 2, /* `decode` is called for null too */
    FIELD_HIDDEN = 4,     /* never offered in a hint */
} FieldFlag;

struct Field {
    const char *key;
    Decode *decode;
    size_t offset;
    unsigned flags;
    const void *detail; /* what `decode` needs: a Shape, or a list of choices */
};

/* One kind of mapping. */
typedef struct {
    const char *what; /* for messages: "an input" */
    size_t size;
    const Field *fields; /* ends with a zeroed row */

    /* Optional. Runs after the keys of any mapping, even if some were bad, for defaults and for
     * rules that span keys. */
    void (*finish)(Decoder *decoder, const Value *value, void *target);
} Shape;

#define SHAPE(Type, what, ...) SHAPE_FINISHED(Type, what, NULL, __VA_ARGS__)
#define SHAPE_FINISHED(Type, what, finish, ...)                                                    \
    { (what), sizeof(Type), (const Field[]){__VA_ARGS__, {0}}, (finish) }

/* A row that is no key: it stores where the mapping is written. */
#define FIELD_LOCATION(Type, member)                                                               \
    { "", NULL, offsetof(Type, member), FIELD_HIDDEN }

/* Decodes a mapping. Null counts as one without keys. Returns false if it added an error. */
bool decode_shape(Decoder *decoder, const Value *value, const Shape *shape, void *target);

/* Adds `"key" must be <expected>, not a list`, with a hint where the cause is a known slip.
 * Returns false. */
bool decode_mismatch(Decoder *decoder, const Value *value, const char *expected);

/* These call decode_mismatch unless the value is of that kind. */
bool decode_expect_scalar(Decoder *decoder, const Value *value);
bool decode_expect_mapping(Decoder *decoder, const Value *value);
bool decode_expect_list(Decoder *decoder, const Value *value);

/* Calls `decode` on a member of a mapping whose keys the author picks, under that key's name. */
bool decode_member(Decoder *decoder, const Member *member, Decode *decode, void *target);

/* Where `key` is written in `mapping`, or its value; the mapping's own place if it is not. */
Location decode_key_location(const Value *mapping, const char *key);
Location decode_value_location(const Value *mapping, const char *key);

/* The keys of a map, in its order. */
NameList decode_map_keys(Arena *arena, const Map *map);

/* A hint reads every valid name, which a large file that is wrong throughout cannot afford. So
 * only this many problems get one. */
#define DECODE_HINT_LIMIT 100

#define PROJECT_FILE_LIMIT ((size_t)16 * 1024 * 1024)

/* Gives the newest problem a hint: the key of `valid` that `written` may have meant. Returns
 * false. */
bool decode_suggest_key(Error *error, const char *written, const Map *valid);

/* Reads a project file, within the size limit. NULL if it cannot be read or parsed; a repeated
 * key adds an error but still gives the tree. */
const Value *decode_read_file(Arena *arena, const char *path, Error *error);

/* The paths of the YAML files directly in `directory`, sorted. */
bool decode_list_files(Arena *arena, const char *directory, NameList *paths, Error *error);

/* Decode functions, each with the type of its target. */

Decode decode_text;          /* const char *: any scalar, as it is spelled */
Decode decode_filled_text;   /* const char *: the same, but "" is unset */
Decode decode_string;        /* String: the same, and it may hold NUL; .bytes is NULL if unset */
Decode decode_path;          /* const char *: joined to the decoder's directory */
Decode decode_names;         /* NameList: a list of scalars */
Decode decode_name_or_names; /* NameList: a scalar, or a list of them */
Decode decode_paths;         /* NameList: a path, or a list of them */
Decode decode_boolean;       /* bool: also an unquoted yes, no, on or off */
Decode decode_integer;       /* int64_t */
Decode decode_count;         /* int64_t: not negative */
Decode decode_number;        /* const Value * */
Decode decode_duration;      /* Duration */
Decode decode_any;           /* const Value * */
Decode decode_any_mapping;   /* const Value * */
Decode decode_any_list;      /* const Value * */
Decode decode_headers;       /* Headers: a mapping of scalars, in written order */
Decode decode_predicate;     /* const Predicate *: a quoted {{...}} is text */
Decode decode_expanded_predicate; /* const Predicate *: a quoted {{...}} is an expression */
Decode decode_regex;              /* Pattern */
Decode decode_unused_text;        /* no target: a scalar that has no effect */

/* An enum: the position of the word in `detail`, a NULL-ended `const char *const []`. An entry
 * of "" cannot be written, which suits a first member that means "unset". */
Decode decode_choice;

/* These take a Shape as `detail`. */
Decode decode_struct;  /* the struct itself */
Decode decode_pointer; /* a pointer to a new struct */
Decode decode_list;    /* LIST(struct) */
Decode decode_map;     /* Map from the author's keys to new structs */

/* StatusPatterns: a non-empty list of statuses from 400 up. */
Decode decode_failure_statuses;

typedef struct {
    const char *text; /* NULL if unset */
    const Regex *regex;
} Pattern;

#endif
