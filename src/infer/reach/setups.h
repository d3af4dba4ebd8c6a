/* setups.h: sends calls through the step engine, each after the setup that it needs. Setup is most
 * of the cost, so what has been made is kept, and used again for any call that would find it in
 * the state that its own chain would leave. */
#ifndef AAT_INFER_REACH_SETUPS_H
#define AAT_INFER_REACH_SETUPS_H

#include "flow/errand.h"
#include "infer/reach/call.h"

typedef struct Performed Performed;

/* Fill the first two, and leave the rest zeroed. */
typedef struct {
    Arena *arena;
    Caller caller;

    size_t requests;
    bool was_throttled;      /* the latest request, even if a retry got through */
    const char *unreachable; /* why the latest request found no server; else NULL */
    const char *dropped;     /* the first request since an answer to lose its connection; or NULL */

    /* The `errorDetection` rules that some answer has matched; NULL if none has. */
    Value *error_rules;

    LIST(Performed *) performed;

    Duration usual_time; /* of an answer; 0 before the first */
    Map awaited_in_vain; /* the makers whose resources were no readier after a wait */
    size_t vain_sweeps;  /* after which a setup failed as it had before */
    Duration patience;   /* for an answer; 0 to go by the usual time */
    Map slow_times;      /* an operation that needed such patience, to how long it took */
} Setups;

/* The answer lives in the setups's arena. */
Answer setups_send(Setups *setups, const Call *call);

/* Sends the call alone, with the inputs of `options`. The answer lives in `arena`. */
Answer setups_call(Arena *arena, Setups *setups, const Call *call, StepOptions options);

/* Sends a call once more with the very inputs of an earlier answer. */
Answer setups_repeat(Setups *setups, const Call *call, const Answer *earlier);

/* The same for a read that is only compared, and is kept nowhere but in `arena`. */
Answer setups_look(Arena *arena, Setups *setups, const Call *read, const Value *inputs);

/* Sends a delete of something that is known to be the run's own. Returns whether it worked. */
bool setups_remove(Arena *arena, Setups *setups, const Call *delete, const Value *inputs);

/* Sleeps, unless the budget has no time for that. Returns whether it did. */
bool setups_pause(const Setups *setups, Duration pause);

/* Something may have been removed, so nothing that was made is used again. */
void setups_forget(Setups *setups);

#endif
