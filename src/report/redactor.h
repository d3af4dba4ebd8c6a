/* redactor.h: replaces secrets with [REDACTED]. Every event passes through it once, before any
 * reporter sees it. Threads may share one, and add to it while others redact.
 *
 * Results borrow from their input, and are the input itself if it holds no secret. */
#ifndef AAT_REPORT_REDACTOR_H
#define AAT_REPORT_REDACTOR_H

#include "model/records/codec.h"
#include "model/secrets.h"

typedef struct Redactor Redactor;

/* Lasts as long as `arena`, which it does not use again. */
Redactor *redactor_create(Arena *arena);

/* Where to say what must be hidden. Lasts as long as the redactor. Memory is bounded: of the
 * secrets that the user did not give, only the latest tens of thousands are kept.
 *
 * A secret of 8 or more characters is replaced wherever it stands, in any of its spellings
 * (spellings.h). A shorter one is replaced only where it is a value of its own. */
const Secrets *redactor_secrets(Redactor *redactor);

String redact_string(Arena *arena, Redactor *redactor, String text);

/* NULL gives NULL. */
const char *redact_text(Arena *arena, Redactor *redactor, const char *text);

/* For arbitrary data: changes every string, and never a key. A number only if it is a
 * SECRET_NUMBER. */
const Value *redact_data(Arena *arena, Redactor *redactor, const Value *data);

/* For a plan, a file of a project or a state dump. It also hides headers by name and literal
 * credentials, and leaves IDs, names and the like alone. */
const Value *redact_document(Arena *arena, Redactor *redactor, const Value *document);

/* A copy in `arena`, treated as the traits of its keys say. As in a record that was read, a text is
 * NULL rather than "". NULL gives NULL. */
void *redact_record(Arena *arena, Redactor *redactor, const RecordType *type, const void *record);

#endif
