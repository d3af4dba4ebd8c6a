/* readers.h: the reader of each kind of recording, and what they share. Use recording.h. */
#ifndef AAT_INFER_GIVEN_READERS_H
#define AAT_INFER_GIVEN_READERS_H

#include "infer/given/recorded.h"

/* Each passes over an entry that it cannot make sense of. */
void har_read(Arena *arena, const Value *document, Recording *recording);
void postman_read(Arena *arena, const Value *document, Recording *recording);
void arazzo_read(Arena *arena, const Value *document, Recording *recording);

/* Sets the origin, the segments and the query. */
void recorded_set_url(Arena *arena, String url, RecordedCall *call);

/* Sets the media type and, if the text is JSON or a form, the body. `type` may be empty. */
void recorded_set_body(Arena *arena, String type, String text, RecordedCall *call);

/* NULL unless it is an HTTP token. */
const char *recorded_method(Arena *arena, String written);

#endif
