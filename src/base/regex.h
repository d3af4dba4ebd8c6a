/* regex.h: patterns, on PCRE2. A match is unanchored, `$` matches only at the very end, \d and \w
 * are ASCII, and a match has a step limit. A compiled pattern may be shared by threads. */
#ifndef AAT_BASE_REGEX_H
#define AAT_BASE_REGEX_H

#include "base/error.h"

typedef struct Regex Regex;

typedef enum {
    REGEX_RE2,  /* project files: no backreferences or lookaround */
    REGEX_ECMA, /* OpenAPI and JSON Schema */
} RegexDialect;

typedef enum { REGEX_NO_MATCH, REGEX_MATCH, REGEX_LIMIT_HIT } RegexResult;

/* Lives as long as `arena`. Returns NULL and fills `error` if the pattern does not compile. */
const Regex *regex_compile(Arena *arena, String pattern, RegexDialect dialect, Location location,
                           Error *error);

RegexResult regex_match(const Regex *regex, String text);

/* Matches all of `text`: `*` is any run of bytes (`/` too), `?` one character, `[a-c]` and `[!a]`
 * a class, and `\` quotes. */
bool glob_match(String glob, String text);

/* Whether `text` holds `*`, `?` or `[`. */
bool glob_is_pattern(String text);

#endif
