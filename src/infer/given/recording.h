/* recording.h: reads the calls of a HAR recording, a Postman collection or an Arazzo description.
 * Nothing in them is run or fetched. Pure. */
#ifndef AAT_INFER_GIVEN_RECORDING_H
#define AAT_INFER_GIVEN_RECORDING_H

#include "infer/given/recorded.h"

/* Whether the text is of one of the three kinds. */
bool recording_is_in(Arena *arena, const char *name, String text);

/* NULL if it is of another kind, or has no call. Every value that is or holds a credential, a URL
 * or one of the file's hosts is null in the result. */
const Recording *recording_parse(Arena *arena, const char *name, String text, Error *error);

#endif
