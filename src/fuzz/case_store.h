/* case_store.h: keeps cases small until they are sent. A large API has a million, and a run comes
 * to few of them. Not thread-safe. */
#ifndef AAT_FUZZ_CASE_STORE_H
#define AAT_FUZZ_CASE_STORE_H

#include "base/map.h"
#include "model/case.h"

/* Start with a zeroed one and an arena. */
typedef struct {
    Arena *arena;
    Map long_values; /* packed. Most fields get the same ones, which are kept once */
} CaseStore;

typedef struct PackedCase PackedCase;

/* The result shares no memory with the case. Its values forget where in a file they stood. */
const PackedCase *case_pack(Arena *scratch, CaseStore *store, const Case *fuzz_case);

/* The result borrows its texts from the store. */
Case case_unpack(Arena *arena, const PackedCase *packed);

#endif
