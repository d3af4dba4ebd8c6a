/* yaml.h: YAML in and out.
 *
 * Plain scalars are typed as null, boolean (true and false only), number (also 0x, 0o and _) or
 * string; a date and `yes` stay strings, flagged VALUE_PLAIN. Keys are always strings. Aliases and
 * merge keys are resolved. */
#ifndef AAT_DATA_YAML_H
#define AAT_DATA_YAML_H

#include "data/value.h"

typedef enum {
    YAML_STRICT,  /* a repeated key is an error; parsing goes on, to find the rest */
    YAML_LENIENT, /* for other people's documents: the last of a repeated key wins */
} YamlStrictness;

/* Reads one document; an empty one is null. Returns NULL after a syntax error. A repeated key under
 * YAML_STRICT adds to `error` but still gives the tree, so check error_failed too. */
const Value *yaml_parse(Arena *arena, const Source *source, YamlStrictness strictness,
                        Error *error);

/* Reads a file of at most `limit` bytes with yaml_parse. */
const Value *yaml_read_file(Arena *arena, const char *path, size_t limit, Error *error);

/* Reads JSON with the much quicker JSON parser, and anything else as lenient YAML. */
const Value *document_parse(Arena *arena, const Source *source, Error *error);

/* A document that yaml_parse reads back as an equal value, laid out for people: short containers
 * of scalars on one line, and text of several lines as a block. A string that is not UTF-8 is
 * written as !!binary. */
String yaml_encode(Arena *arena, const Value *value);

#endif
