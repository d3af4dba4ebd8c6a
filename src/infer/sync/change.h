/* change.h: one thing that `aat sync` has to say. */
#ifndef AAT_INFER_SYNC_CHANGE_H
#define AAT_INFER_SYNC_CHANGE_H

#include "base/list.h"

typedef enum {
    CHANGE_MADE,
    CHANGE_LEFT, /* drift that only the user can end */
    CHANGE_NOTE, /* no drift */
} ChangeKind;

typedef struct {
    ChangeKind kind;
    const char *subject; /* a node or a file */
    const char *text;
} Change;

typedef LIST(Change) Changes;

#endif
