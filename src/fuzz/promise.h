/* promise.h: how likely a case is to find something new, for each request that it costs. The
 * scheduler sends the most promising first. Pure. */
#ifndef AAT_FUZZ_PROMISE_H
#define AAT_FUZZ_PROMISE_H

#include "base/map.h"
#include "model/case.h"

/* What one kind of value, such as null in a nested field, has met with on all operations. */
typedef struct {
    unsigned refusals; /* the evidence for a validator that stops it */
    unsigned crashes;  /* causes that it was the first to show */
    Map tried;         /* the targets that have had it */
} KindHistory;

/* The end of its ID, which names the value: `null`, `enum-red`, `twice`. */
const char *case_value_name(const Case *fuzz_case);

/* Equal for cases that put the same kind of value in the same kind of place. */
const char *case_kind(Arena *arena, const Case *fuzz_case, const NameList *fields);

void kind_note_answer(KindHistory *kind, bool is_refusal, bool is_new);

/* What one kind of value has met with in the fields of one name, on all operations. Those often
 * share their code: one function finds the project for every path below it, and one reads `page`.
 */
typedef struct {
    unsigned misses, crashes;
    unsigned patience; /* the misses that halve a case's worth; 0 if none do */
} Namesakes;

/* `field` is as fields.h names it. */
unsigned namesake_patience(const Case *fuzz_case, const char *field, bool is_read);

/* All that weighing a case needs to know of it. */
typedef struct {
    CaseRank rank : 4;
    CaseAuth auth : 4;
    SequenceKind sequence : 4;
    bool is_pinned : 1, is_plain : 1;
    uint8_t times; /* of its sequence */
    uint8_t row;   /* of a cover of pairs, from 1; else 0 */
} CaseOutline;

CaseOutline case_outline(const Case *fuzz_case);

typedef struct {
    CaseOutline outline;
    const KindHistory *kind;
    Namesakes namesakes;
    bool is_kind_untried; /* on this target */
    bool is_forbidden;
    size_t field_refusals; /* how many forbidden values its field has refused */
    size_t known_hits;     /* how often cases on its fields have met a known cause */
    double requests;       /* that it is expected to take */
} Prospect;

double case_promise(const Prospect *prospect);

/* What all of a target's cases are weighed by: less, the more it has had and the longer it has
 * given nothing new. */
double target_weight(size_t jobs, size_t dry_jobs);

#endif
