/* state_dump.h: what --dump-state hands to another tool: where requests went, with which headers,
 * and every step's values. It is built from events before they are redacted. */
#ifndef AAT_REPORT_STATE_DUMP_H
#define AAT_REPORT_STATE_DUMP_H

#include "report/redactor.h"
#include "report/tally.h"

typedef struct StateDump StateDump;

StateDump *state_dump_create(Arena *arena);

/* Takes an EVENT_STEP_FINISHED. */
void state_dump_add(StateDump *dump, const Event *event);

/* With a NULL `redactor` the secrets stay in. */
const Value *state_dump_document(Arena *arena, const StateDump *dump, const Tally *tally,
                                 Redactor *redactor);

#endif
