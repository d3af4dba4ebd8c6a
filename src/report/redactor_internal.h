/* redactor_internal.h: lets redact_record.c take the redactor's lock once for a whole record. */
#ifndef AAT_REPORT_REDACTOR_INTERNAL_H
#define AAT_REPORT_REDACTOR_INTERNAL_H

#include "report/redactor.h"

void redactor_lock(Redactor *redactor);
void redactor_unlock(Redactor *redactor);

bool redactor_locked_hides_header(const Redactor *redactor, String name);
bool redactor_locked_hides_number(const Redactor *redactor, String text);

/* The result has the `bytes` of `text` exactly when nothing was replaced. */
String redactor_locked_string(Arena *arena, const Redactor *redactor, String text);

#endif
