#include "report/archive/repeats.h"

#include "model/records/message.h"
#include "report/step_record.h"

/* A run of ordinary size lists every step. */
#define LISTED_ABRIDGED 1000
/* Bounds the memory. Steps of further kinds are stored one by one. */
#define KIND_LIMIT 50000

static uint64_t mix(uint64_t hash, uint64_t part) {
    uint64_t pair[] = {hash, part};
    return string_hash(BYTES_OF(pair));
}

static uint64_t side_kind(const SpecSideRecord *side) {
    return side ? 1 + side->skipped + 2 * side->errors.count : 0;
}

static uint64_t kind_of(const Event *event) {
    const StepRecord *step = event->step;
    const FuzzRecord *fuzz = step_case(step);
    const char *words[] = {step->node, step->cause,     step->fuzz_role, fuzz->target, fuzz->family,
                           fuzz->mode, fuzz->judged_as, fuzz->finding,   fuzz->setup};
    uint64_t facts[] = {event->section,
                        event->passed,
                        (uint64_t)step_status(step),
                        string_hash(string_of(message_or_empty(step->response)->grpc_code)),
                        step->body_error != NULL,
                        side_kind(step->oas_validation.request),
                        side_kind(step->oas_validation.response),
                        step->fuzz ? string_hash(case_field(fuzz)) : 0};
    uint64_t hash = string_hash(BYTES_OF(facts));
    for (size_t i = 0; i < COUNT_OF(words); i++)
        hash = mix(hash, string_hash(string_of(words[i])));
    return hash;
}

size_t repeats_find(Arena *arena, StoredKinds *kinds, const Event *event, size_t offset) {
    if (!event->step->abridged)
        return 0;
    uint64_t kind = kind_of(event);
    bool is_listed = ++kinds->abridged <= LISTED_ABRIDGED;
    const size_t *stored = map_get(&kinds->offsets, BYTES_OF(kind));
    if (stored)
        return is_listed ? 0 : *stored;
    if (kinds->offsets.count < KIND_LIMIT)
        *MAP_OBTAIN(arena, &kinds->offsets, BYTES_OF(kind), size_t) = offset;
    return 0;
}

void repeats_count(Arena *arena, Map *counts, size_t offset) {
    ++*MAP_OBTAIN(arena, counts, BYTES_OF(offset), size_t);
}

String repeats_add_times(Arena *arena, const Map *counts, size_t offset, String json) {
    const size_t *count = map_get(counts, BYTES_OF(offset));
    if (!count || !string_ends_with(json, STRING("}")))
        return json;
    return string_concat(arena, string_slice(json, 0, json.length - 1),
                         string_format(arena, ",\"times\":%zu}", *count + 1));
}
