#include "fuzz/causes/crashes.h"

#define SITE_LIMIT 1000
#define FALSE_LEAD_LIMIT 3
#define SITES_NAMED 3

Crash *crashes_get(Crashes *crashes, const Trace *trace) {
    String key = BYTES_OF(trace->key);
    Crash *crash = map_get(&crashes->by_key, key);
    bool is_full = !crash && crashes->by_key.count >= SITE_LIMIT;
    if (is_full)
        crash = map_get(&crashes->by_key, key = STRING(""));
    /* One line may both refuse bad input and crash on worse. */
    if (crash && trace->is_crash && !crash->trace->is_crash)
        crash->trace = trace_duplicate(crashes->arena, trace);
    if (crash)
        return crash;
    crash = ARENA_NEW(crashes->arena, Crash);
    *crash = (Crash){.trace = trace_duplicate(crashes->arena, trace),
                     .is_explained = is_full,
                     .false_leads = is_full ? FALSE_LEAD_LIMIT : 0};
    map_put(crashes->arena, &crashes->by_key, string_copy(crashes->arena, key), crash);
    return crash;
}

bool crash_is_worth_a_look(const Crash *crash, bool was_alone) {
    return (was_alone || crash->is_hidden) && crash->false_leads < FALSE_LEAD_LIMIT;
}

const char *crashes_unexplained(Arena *arena, const Crashes *crashes) {
    NameList sites = {0};
    size_t count = 0;
    MAP_EACH (entry, &crashes->by_key) {
        const Crash *crash = entry->value;
        if (crash->is_explained || !crash->trace->is_crash || count++ >= SITES_NAMED)
            continue;
        const char *site = text_format(arena, "%s at line %u", trace_label(arena, crash->trace),
                                       (unsigned)crash->trace->site.line);
        LIST_PUSH(arena, &sites, site);
    }
    if (count == 0)
        return NULL;
    return text_format(arena,
                       "the server's log has %zu crash%s that no case brought about again: %s%s",
                       count, count == 1 ? "" : "es", names_join(arena, &sites, "; "),
                       count > SITES_NAMED ? "; ..." : "");
}
