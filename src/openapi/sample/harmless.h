/* harmless.h: keeps made-up and borrowed text from naming anybody's real address. */
#ifndef AAT_OPENAPI_SAMPLE_HARMLESS_H
#define AAT_OPENAPI_SAMPLE_HARMLESS_H

#include "base/string.h"

bool text_is_harmless(String text);

/* `text` with a reserved name or address in the place of the first that could be real. */
String text_make_harmless(Arena *arena, String text);

#endif
