#include "run/spec_coverage.h"

#include "base/excerpt.h"
#include "flow/signature.h"
#include "model/curl_line.h"
#include "rpc/extensions.h"

enum { LINES_SHOWN = 8, LONGEST_REASON = 160 };

static const char *advice_for(Arena *arena, const Operation *operation,
                              const Discovery *discovery) {
    if (!discovery->wanted || discovery->answer.is_unimplemented)
        return NULL;
    Buffer out = {.arena = arena};
    buffer_add_text(&out, "--set");
    shell_add_word(&out, string_format(arena, "%s.%s=VALUE", operation->name,
                                       given_name_of(arena, discovery->wanted)));
    return string_printable(arena, buffer_string(&out));
}

const CoverageRecord *coverage_record(Arena *arena, const Reach *reach) {
    CoverageRecord *record = ARENA_NEW(arena, CoverageRecord);
    LIST_EACH (const Operation *const, each, &reach->catalog->operations) {
        const Operation *operation = *each;
        const Discovery *discovery = &reach->discoveries[operation->index];
        bool is_reached = discovery->reached || discovery->is_planned;
        const char *answer = discovery->answer.excerpt;
        if (!operation->chosen)
            continue;
        CoverageEntry entry = {.operation = operation->name,
                               .method = entry_wire_method(operation->declared->entry),
                               .path = operation->declared->entry->path,
                               .needs = discovery->lacks ? discovery->lacks->name : NULL};
        const char *skip = reach_skip_reason(reach, operation);
        if (!is_reached)
            entry.reason = skip     ? skip
                           : answer ? answer
                           : operation->peril > PERIL_NONE && reach->catalog->is_disposable
                               ? "it could end the run, and so is sent last"
                               : "the run ended before it was tried";

        if (!is_reached && !skip) {
            entry.advice = advice_for(arena, operation, discovery);
            entry.unimplemented = discovery->answer.is_unimplemented;
        }
        CoverageEntries *entries = is_reached ? &record->reached
                                   : skip     ? &record->skipped
                                              : &record->unreached;
        LIST_PUSH(arena, entries, entry);
    }

    return record;
}

/* Operations that the same thing stands in the way of. */
typedef struct {
    const CoverageEntry *root; /* the entry of the one to start with */
    size_t count;
    bool is_awaited; /* the others need what it makes */
} Obstacle;

typedef LIST(Obstacle *) Obstacles;

static const CoverageEntry *root_of(const Map *by_name, const CoverageEntry *entry) {
    for (size_t i = 0; i < by_name->count; i++) {
        const CoverageEntry *maker = entry->needs ? map_get_text(by_name, entry->needs) : NULL;
        if (!maker)
            break;
        entry = maker;
    }
    return entry;
}

static int64_t by_count(const void *obstacle) {
    return -(int64_t)(*(Obstacle *const *)obstacle)->count;
}

/* The one that holds up the most comes first. */
static Obstacles find_obstacles(Arena *arena, const CoverageEntries *entries,
                                bool are_unimplemented) {
    Obstacles obstacles = {0};
    Map by_name = {0}, by_words = {0};
    LIST_EACH (const CoverageEntry, entry, entries)
        map_put_text(arena, &by_name, entry->operation, entry);
    LIST_EACH (const CoverageEntry, entry, entries) {
        const CoverageEntry *root = root_of(&by_name, entry);
        if (root->unimplemented != are_unimplemented)
            continue;
        String reason = string_of(root->reason);
        const char *words = text_format(
            arena, "%.3s %s", reason.bytes,
            signature_mask(arena, string_replace(arena, reason, STRING("\""), STRING(" ")),
                           &(StringList){0}));
        Obstacle *obstacle = map_get_text(&by_words, words);
        if (!obstacle) {
            map_put_text(arena, &by_words, words, obstacle = ARENA_NEW(arena, Obstacle));
            LIST_PUSH(arena, &obstacles, obstacle);
        }
        if (!obstacle->root || (root != entry && !obstacle->is_awaited))
            obstacle->root = root;
        obstacle->is_awaited |= root != entry;
        obstacle->count++;
    }
    LIST_SORT_BY(&obstacles, by_count);
    return obstacles;
}

static void tell_obstacle(Arena *arena, const char *label, const Obstacle *obstacle,
                          const Reporter *reporter) {
    String reason = string_of(obstacle->root->reason);
    const char *advice = obstacle->root->advice;
    const char *others =
        obstacle->count == 1
            ? ""
            : text_format(arena,
                          obstacle->is_awaited ? ", which holds up %zu more" : " and %zu more",
                          obstacle->count - 1);
    reporter_note(reporter,
                  text_format(arena, "  %-12s %s%s: %s%s", label, obstacle->root->operation, others,
                              string_to_text(arena, excerpt_of(reason, LONGEST_REASON)),
                              reason.length > LONGEST_REASON ? "..." : ""));
    if (advice)
        reporter_note(reporter, text_format(arena, "  %-12s try %s", "", advice));
}

static void tell_list(Arena *arena, const char *label, Obstacles obstacles,
                      const Reporter *reporter) {
    size_t hidden = 0;
    for (size_t i = 0; i < obstacles.count; i++) {
        if (i < LINES_SHOWN)
            tell_obstacle(arena, label, obstacles.items[i], reporter);
        else
            hidden += obstacles.items[i]->count;
    }
    if (hidden > 0)
        reporter_note(reporter,
                      text_format(arena, "  %-12s and %zu more; --json and the reports list all",
                                  label, hidden));
}

void coverage_tell(Arena *arena, const CoverageRecord *record, size_t requests,
                   const Reporter *reporter) {
    const CoverageEntries *unreached = &record->unreached, *skipped = &record->skipped;
    size_t reached = record->reached.count;
    size_t chosen = reached + unreached->count + skipped->count;
    reporter_note(reporter,
                  text_format(arena, "reached %zu of %zu operation%s in %zu request%s", reached,
                              chosen, text_plural(chosen), requests, text_plural(requests)));
    tell_list(arena, "not reached", find_obstacles(arena, unreached, false), reporter);
    tell_list(arena, "not offered", find_obstacles(arena, unreached, true), reporter);
    tell_list(arena, "skipped", find_obstacles(arena, skipped, false), reporter);
    if (skipped->count > 0)
        reporter_note(
            reporter,
            "  --include with its operation ID sends a skipped write; --disposable sends all");
}
