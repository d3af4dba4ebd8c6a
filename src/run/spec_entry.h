/* spec_entry.h: all that comes before the first try of `aat fuzz`: reading the spec and what the
 * user knows, and logging in. So bad input stops a run before it has changed anything. */
#ifndef AAT_RUN_SPEC_ENTRY_H
#define AAT_RUN_SPEC_ENTRY_H

#include "infer/reach/given.h"
#include "run/spec_run.h"

typedef struct {
    String spec_text;
    const Catalog *catalog;
    GivenValues given;
    Precedents precedents;
    NameList variables; /* that hold the secrets of --set */
    NameList notes;     /* what it used that the command line does not show */
} SpecEntry;

/* Connects the session. Completes `request->access` with what --set gives and --user needs. */
bool spec_enter(Session *session, SpecRequest *request, SpecEntry *entry, Error *error);

#endif
