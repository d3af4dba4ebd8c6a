/* spec_words.h: a flow that was worked out from a spec names its inputs itself, as userId or path2.
 * People know them by the spec's names. */
#ifndef AAT_FUZZ_SPEC_WORDS_H
#define AAT_FUZZ_SPEC_WORDS_H

#include "fuzz/target.h"

/* `field` is as in fields.h. */
const char *field_in_spec_words(Arena *arena, const Target *target, const char *field);

/* What case_describe should call the case's input and its path segments; NULL if it has neither. */
Value *case_spec_names(Arena *arena, const Target *target, const Case *fuzz_case);

#endif
