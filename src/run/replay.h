/* replay.h: sends a cause of a stored run again, and says whether its fault is still there. */
#ifndef AAT_RUN_REPLAY_H
#define AAT_RUN_REPLAY_H

#include "model/replay_note.h"
#include "run/session.h"

/* A run from a spec holds its own project, in this directory. */
#define REPLAY_PROJECT "project"

typedef struct {
    const char *cause_id;
    const char *run; /* its directory */
    ReplayNote note;
} Replay;

/* The flags that take `aat run plan` to the same project and API; if `is_lasting`, from any
 * directory. */
NameList replay_flags(Arena *arena, const Session *session, bool is_lasting);

/* Adds nothing for a NULL value. */
void arguments_add(Arena *arena, NameList *words, const char *flag, const char *value);

/* Lays the flags of the run under `options`, which has the user's. False, having named them all, if
 * credentials are missing that no file has kept. */
bool replay_prepare(Arena *arena, const Replay *replay, RunOptions *options, Error *error);

typedef enum { REPLAY_GONE, REPLAY_STILL_THERE, REPLAY_UNKNOWN } ReplayVerdict;

typedef struct {
    ReplayVerdict verdict;
    const char *text; /* a sentence, redacted */
} ReplayResult;

/* Runs the plan of each place until one shows the fault. Only the first is printed, and none leaves
 * an archive. */
ReplayResult replay_run(Session *session, const Replay *replay, Error *error);

/* Keeps the first place's plan: in the project's plans, or with the run's own project if it has
 * one. `directory` may be NULL. Returns the command that runs it, or NULL. */
const char *replay_save(Session *session, const Replay *replay, const char *directory,
                        Error *error);

#endif
