/* replay_note.h: what a run keeps for `aat replay` of each cause, as replay/ID.json beside the
 * plans. It holds no path to itself, so the run may be moved, exported and imported. */
#ifndef AAT_MODEL_REPLAY_NOTE_H
#define AAT_MODEL_REPLAY_NOTE_H

#include "model/finding.h"

#define REPLAY_DIRECTORY "replay"

typedef struct {
    const char *operation;
    Finding finding;
    const char *plan; /* the name of a file in REPLAY_DIRECTORY, which pins one case */
} ReplayPlace;

typedef struct {
    NameList arguments; /* the run's own flags that chose its project and API */
    NameList layers;
    uint64_t seed;
    bool needs_flows;         /* it may show only beside what the other flows of the run make */
    LIST(ReplayPlace) places; /* at least one */
} ReplayNote;

/* `run` is the run's directory. */
const char *replay_note_path(Arena *arena, const char *run, const char *cause_id);
bool replay_note_write(Arena *arena, const char *run, const char *cause_id, const ReplayNote *note,
                       Error *error);
bool replay_note_read(Arena *arena, const char *run, const char *cause_id, ReplayNote *note,
                      Error *error);

#endif
