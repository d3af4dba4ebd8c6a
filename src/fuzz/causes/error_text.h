/* error_text.h: the part of an error's text that stays the same each time its cause occurs. Pure.
 */
#ifndef AAT_FUZZ_CAUSES_ERROR_TEXT_H
#define AAT_FUZZ_CAUSES_ERROR_TEXT_H

#include "flow/result.h"
#include "model/case.h"

/* The words of `text`, less whatever is quoted, holds a digit, is not plain ASCII, or is one of
 * `values`. Bounded in length and time. */
const char *error_text_mask(Arena *arena, String text, const StringList *values);

/* The status and the masked words of an answer, or why there was none. `fuzz_case` may be NULL. */
const char *error_text_of(Arena *arena, const StepResult *result, const Case *fuzz_case);

#endif
