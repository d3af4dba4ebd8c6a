/* setups.h: sends calls through the step engine, each after the setup that it needs. Setup is most
 * of the cost, so what has been made is kept, and used again for any call that would find it in
 * the state that its own chain would leave. */
#ifndef AAT_INFER_REACH_SETUPS_H
#define AAT_INFER_REACH_SETUPS_H

#include "flow/flow.h"
#include "infer/reach/call.h"

typedef struct Performed Performed;

/* Fill the first four, and leave the rest zeroed. */
typedef struct {
    Arena *arena;
    const Connection *connection;
    Environment *environment;
    Client *client;

    size_t requests;
    const char *unreachable; /* why the latest request found no server; else NULL */

    /* The `errorDetection` rules that some answer has matched; NULL if none has. */
    Value *error_rules;

    LIST(Performed *) performed;
} Setups;

/* The answer lives in the setups's arena. */
Answer setups_send(Setups *setups, const Call *call);

/* The call that removes what `maker` makes, or NULL. */
typedef const Call *UndoFinder(void *state, const Call *maker);

/* Removes what was made, newest first, and returns a call for each thing that remains although it
 * is not inside one that was removed. It survives one interrupt. */
Calls setups_clear(Setups *setups, UndoFinder *find_undo, void *state);

#endif
