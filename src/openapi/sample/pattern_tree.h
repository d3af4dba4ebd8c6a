/* pattern_tree.h: a regular expression, parsed just well enough to write text for it.
 * What it gets wrong does no harm, because each text is then tried against the real pattern. */
#ifndef AAT_OPENAPI_SAMPLE_PATTERN_TREE_H
#define AAT_OPENAPI_SAMPLE_PATTERN_TREE_H

#include "openapi/schema.h"

/* The ASCII members of a class, and one member beyond ASCII. */
typedef struct {
    uint64_t ascii[2];
    uint32_t other; /* 0 for none */
} CharacterSet;

typedef enum {
    PATTERN_SEQUENCE, /* an anchor or a lookaround is an empty one */
    PATTERN_CHOICE,
    PATTERN_REPEAT,
    PATTERN_CHARACTER,
    PATTERN_BACKREFERENCE,
} PatternKind;

typedef struct PatternNode {
    PatternKind kind;
    SchemaRange length; /* of what it matches */
    LIST(const struct PatternNode *) children;
    SchemaRange times; /* of a repeat */
    CharacterSet set;
    size_t group; /* the capture that a choice fills or a backreference repeats; or 0 */
} PatternNode;

typedef struct {
    const PatternNode *root;
    size_t group_count;
    LIST(CharacterSet) wishes; /* the classes that lookaheads ask for */
} PatternTree;

PatternTree pattern_tree_parse(Arena *arena, String pattern);

CharacterSet character_set_of_ranges(const char *pairs);

/* Sums and products of lengths, which stop at SCHEMA_UNBOUNDED. */
size_t pattern_length_add(size_t a, size_t b);
size_t pattern_length_multiply(size_t a, size_t b);

#endif
