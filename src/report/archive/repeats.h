/* repeats.h: keeps a long run's archive small. Once it has many abridged steps, one that is like a
 * stored one is only counted, in that one's `times`. Steps are alike if no count or table of a
 * report tells them apart.
 *
 * The journal notes each as {"again":OFFSET}, where the stored one's line begins, so that the
 * counts of a killed run are exact too. */
#ifndef AAT_REPORT_ARCHIVE_REPEATS_H
#define AAT_REPORT_ARCHIVE_REPEATS_H

#include "base/map.h"
#include "model/event.h"

/* Zeroed, it has seen nothing. */
typedef struct {
    size_t abridged;
    Map offsets; /* the hash of a kind of step -> where one is stored */
} StoredKinds;

/* The offset of a stored step that stands for this one. If there is none it returns 0, and takes it
 * that this one is stored at `offset`. */
size_t repeats_find(Arena *arena, StoredKinds *kinds, const Event *event, size_t offset);

/* Counts one more step like that at `offset`. */
void repeats_count(Arena *arena, Map *counts, size_t offset);

/* The JSON of the step at `offset`, with its `times` if it has repeats. */
String repeats_add_times(Arena *arena, const Map *counts, size_t offset, String json);

#endif
