#include "fuzz/promise.h"

#include <math.h>

#include "fuzz/fields.h"

/* Two refusals may be chance; more are a validator. */
enum { FREE_REFUSALS = 4, REFUSALS_TO_HALVE = 8 };

/* A validator has holes, as where one field is parsed by hand, so its kinds only wait. */
#define LEAST_TRUST 0.15
#define LEAST_NAMESAKE_TRUST 0.05

/* A request at the wrong time finds a fault more often than an odd value does. */
#define SEQUENCE_WORTH 3

static const double rank_weights[RANK_COUNT] = {1, 0.4, 0.12, 0.04};

static const char *place_of(Arena *arena, const NameList *fields) {
    String place, rest;
    if (fields->count != 1 || !string_cut(string_of(fields->items[0]), '.', &place, &rest))
        return "";
    return text_format(arena, "%s%s", string_to_text(arena, place),
                       string_ends_with(rest, STRING("*"))  ? " element"
                       : string_contains(rest, STRING(".")) ? " nested"
                                                            : "");
}

const char *case_value_name(const Case *fuzz_case) {
    const char *dot = strrchr(fuzz_case->id, '.');
    return dot ? dot + 1 : fuzz_case->id;
}

const char *case_kind(Arena *arena, const Case *fuzz_case, const NameList *fields) {
    String name = string_of(case_value_name(fuzz_case));
    /* enum-red and enum-7 have nothing in common with their namesakes elsewhere. */
    if (string_starts_with(name, STRING("enum-")) && fuzz_case->mode != MODE_NEGATIVE)
        name = STRING("enum");
    if (string_skip_digits(name, 0) == name.length)
        name = string_of(family_name(fuzz_case->family));
    return text_format(arena, "%s %s %s", string_to_text(arena, name), mode_name(fuzz_case->mode),
                       place_of(arena, fields));
}

void kind_note_answer(KindHistory *kind, bool is_refusal, bool is_new) {
    if (is_refusal)
        kind->refusals += is_new ? 1 : 2;
    else
        kind->refusals /= 2;
}

/* A check of the credential or of the state is written anew for each operation, and these cases are
 * the only ones that try it. */
static bool tries_the_operation(CaseOutline outline) {
    return outline.auth != CASE_AUTH_OWN || outline.sequence != SEQUENCE_NONE;
}

unsigned namesake_patience(const Case *fuzz_case, const char *field, bool is_read) {
    /* One write that forgets its guard is as bad after a hundred that have one. */
    if (fuzz_case->auth != CASE_AUTH_OWN)
        return fuzz_case->auth == CASE_AUTH_OTHER  ? 0
               : is_read                           ? 2
               : fuzz_case->auth == CASE_AUTH_NONE ? 0
                                                   : 12;
    if (fuzz_case->sequence.kind != SEQUENCE_NONE)
        return is_read ? 1 : 16;
    /* A body's field has a column of its own in each table. */
    return field_contains("path", field) ? 2 : field_contains("body", field) ? 6 : 3;
}

static double trust_in_namesakes(Namesakes namesakes) {
    if (namesakes.patience == 0 || namesakes.crashes > 0)
        return 1;
    double misses = (double)namesakes.misses / namesakes.patience;
    return fmax(1 / (1 + misses * misses), LEAST_NAMESAKE_TRUST);
}

static double trust_in(const KindHistory *kind) {
    if (kind->crashes > 0 || kind->refusals <= FREE_REFUSALS)
        return 1;
    double trust = 1 / (1 + (double)(kind->refusals - FREE_REFUSALS) / REFUSALS_TO_HALVE);
    return fmax(trust, LEAST_TRUST);
}

static uint8_t at_most_a_byte(uint64_t number) {
    return number < UINT8_MAX ? (uint8_t)number : UINT8_MAX;
}

CaseOutline case_outline(const Case *fuzz_case) {
    String id = string_of(fuzz_case->id), rows = STRING("pairs.");
    uint64_t row = 0;
    bool is_row = string_starts_with(id, rows) &&
                  string_to_uint64(string_slice(id, rows.length, NOT_FOUND), &row);
    return (CaseOutline){.rank = fuzz_case->rank,
                         .auth = fuzz_case->auth,
                         .sequence = fuzz_case->sequence.kind,
                         .is_pinned = fuzz_case->pinned,
                         .is_plain = string_is(id, PLAIN_CASE),
                         .times = at_most_a_byte(fuzz_case->sequence.times),
                         .row = is_row ? at_most_a_byte(row) : 0};
}

double case_promise(const Prospect *prospect) {
    CaseOutline outline = prospect->outline;
    double worth = rank_weights[outline.rank];
    double trust = trust_in_namesakes(prospect->namesakes);
    if (outline.sequence != SEQUENCE_NONE)
        worth *= SEQUENCE_WORTH * trust;
    else if (prospect->namesakes.crashes > 0 && prospect->is_kind_untried)
        worth = 3;
    else if (prospect->kind->crashes > 0 && prospect->is_kind_untried)
        worth = 1.5 * trust;
    else
        worth *= tries_the_operation(outline) ? trust : fmin(trust, trust_in(prospect->kind));
    /* What is forbidden gets past a validator only through a hole, and each refusal shows less room
     * for one. */
    if (prospect->is_forbidden)
        worth /= 1 + (double)prospect->field_refusals / 2;
    /* The first rows of a cover bring the most pairs together. */
    if (outline.row > 0)
        worth *= 5 / (2 + (double)outline.row);
    double hits = (double)prospect->known_hits;
    return worth / (1 + hits * hits / 2) / prospect->requests;
}

double target_weight(size_t jobs, size_t dry_jobs) {
    /* It stays above the step between two ranks, so no target's unlikely cases overtake another's
     * likeliest. */
    return 0.45 + 0.55 / (1 + (double)(jobs + 2 * dry_jobs) / 30);
}
