#include "run/spec_coverage.h"

enum { LINES_SHOWN = 10 };

Value *coverage_record(Arena *arena, const Reach *reach) {
    Value *reached = value_array(arena), *unreached = value_array(arena);
    Value *skipped = value_array(arena), *record = value_object(arena);
    LIST_EACH (const Operation *const, each, &reach->catalog->operations) {
        const Operation *operation = *each;
        const Discovery *discovery = &reach->discoveries[operation->index];
        const char *answer = discovery->answer.excerpt;
        if (!operation->chosen)
            continue;
        Value *entry = value_object(arena);
        value_add_text(arena, entry, "operation", operation->name);
        value_add_text(arena, entry, "method", operation->declared->entry->method);
        value_add_text(arena, entry, "path", operation->declared->entry->path);
        const char *skip = reach_skip_reason(reach, operation);
        if (!discovery->reached)
            value_add_text(arena, entry, "reason",
                           skip     ? skip
                           : answer ? answer
                           : operation->peril > PERIL_NONE && reach->catalog->is_disposable
                               ? "it could end the run, and so is sent last"
                               : "the run ended before it was tried");
        value_add_text(arena, entry, "needs", discovery->lacks ? discovery->lacks->name : NULL);
        value_push(arena, discovery->reached ? reached : skip ? skipped : unreached, entry);
    }
    value_add(arena, record, "reached", reached);
    value_add(arena, record, "unreached", unreached);
    value_add(arena, record, "skipped", skipped);
    return record;
}

static const char *text_at(Arena *arena, const Value *entry, const char *key) {
    return string_to_text(arena, value_as_string(value_get(entry, key)));
}

static void note(const Reporter *reporter, const char *text) {
    reporter_emit(reporter, &(Event){.kind = EVENT_NOTE, .text = text});
}

/* Those that only wait for another operation share a line, after the rest. */
static NameList list_lines(Arena *arena, const Value *entries) {
    NameList lines = {0};
    Map waiting = {0};
    VALUE_EACH_ITEM (entry, entries) {
        const char *name = text_at(arena, entry, "operation"),
                   *needs = text_at(arena, entry, "needs");
        if (*needs && !map_get_text(&waiting, needs))
            map_put_text(arena, &waiting, needs, ARENA_NEW(arena, NameList));
        NameList *list = *needs ? map_get_text(&waiting, needs) : &lines;
        LIST_PUSH(arena, list,
                  *needs ? name
                         : text_format(arena, "%s: %s", name, text_at(arena, entry, "reason")));
    }
    MAP_EACH (entry, &waiting) {
        const NameList *names = entry->value;
        const char *more =
            names->count > 1 ? text_format(arena, " and %zu more", names->count - 1) : "";
        LIST_PUSH(arena, &lines,
                  text_format(arena, "%s%s: for want of what %s makes", names->items[0], more,
                              entry->key.bytes));
    }
    return lines;
}

static void tell_list(Arena *arena, const char *label, const Value *entries,
                      const Reporter *reporter) {
    NameList lines = list_lines(arena, entries);
    for (size_t i = 0; i < lines.count && i < LINES_SHOWN; i++)
        note(reporter, text_format(arena, "  %-12s %s", label, lines.items[i]));
    if (lines.count > LINES_SHOWN)
        note(reporter, text_format(arena, "  %-12s and more; --json and the reports list all %zu",
                                   label, entries->count));
}

void coverage_tell(Arena *arena, const Value *record, size_t requests, const Reporter *reporter) {
    const Value *unreached = value_get(record, "unreached"),
                *skipped = value_get(record, "skipped");
    size_t reached = value_count(value_get(record, "reached"));
    size_t chosen = reached + unreached->count + skipped->count;
    note(reporter, text_format(arena, "reached %zu of %zu operation%s in %zu request%s", reached,
                               chosen, text_plural(chosen), requests, text_plural(requests)));
    tell_list(arena, "not reached", unreached, reporter);
    tell_list(arena, "skipped", skipped, reporter);
    if (skipped->count > 0)
        note(reporter,
             "  --include with its operation ID sends a skipped write; --disposable sends all");
}
