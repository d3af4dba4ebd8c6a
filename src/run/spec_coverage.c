#include "run/spec_coverage.h"

enum { LINES_SHOWN = 10, FAILURES_SHOWN = 3 };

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
        if (!discovery->reached)
            value_add_text(arena, entry, "reason",
                           operation->skipped ? operation->skipped
                           : answer           ? answer
                                              : "the run ended before it was tried");
        value_add_text(arena, entry, "needs", discovery->lacks ? discovery->lacks->name : NULL);
        value_push(arena,
                   discovery->reached   ? reached
                   : operation->skipped ? skipped
                                        : unreached,
                   entry);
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
        note(reporter, "  a skipped write is sent once --include names its operation ID");
}

bool coverage_check(const Reach *reach, const Value *record, const char *url, Error *error) {
    Arena *arena = error->arena;
    const Value *first = value_at(value_get(record, "unreached"), 0);
    const char *base = reach->catalog->spec->base_path;
    if (value_count(value_get(record, "reached")) > 0)
        return true;
    if (!first)
        return error_fail(error, "no operation was reached: each one that was chosen is skipped");
    const char *reason = text_at(arena, first, "reason");
    error_fail(error, "no operation was reached; %s: %s", text_at(arena, first, "operation"),
               reason);
    if (string_starts_with(string_of(reason), STRING("403")))
        error_hint(error, "check the credential that -H gives, and what it is allowed to do");
    else if (*base && !string_contains(string_of(url), string_of(base)))
        error_hint(error, "--url is the whole base, its path included; the spec's ends in %s",
                   text_quote(arena, base));
    return false;
}

/* Moves the lines about one delete from `failed` to `lines`. Returns how many did not fit. */
static size_t take_failures(Arena *arena, const Operation *delete, Value *failed, Value *lines) {
    String mark = string_format(arena, " made: %s ", delete->name);
    size_t kept = 0, taken = 0;
    for (size_t i = 0; i < failed->count; i++) {
        if (!string_contains(failed->items[i]->text, mark))
            failed->items[kept++] = failed->items[i];
        else if (taken++ < FAILURES_SHOWN)
            value_push(arena, lines, failed->items[i]);
    }
    failed->count = kept;
    return taken > FAILURES_SHOWN ? taken - FAILURES_SHOWN : 0;
}

Value *coverage_leftovers(Arena *arena, const Reach *reach, const Value *failed) {
    Value *rest = value_copy_shallow(arena, failed), *lines = value_array(arena);
    LIST_EACH (const Operation *const, operation, &reach->catalog->operations) {
        const Discovery *maker = &reach->discoveries[(*operation)->index];
        const Operation *delete = maker->undo ? maker->undo->operation : NULL;
        size_t count = maker->leftovers;
        if (delete &&delete->keys.count > 1 && reach_removes_parent(arena, reach, *operation))
            take_failures(arena, delete, rest, value_array(arena));
        else if (delete)
            count += take_failures(arena, delete, rest, lines);
        const char *reason = delete ? text_format(arena, "%s failed", delete->name)
                                    : "no operation was found that deletes it";
        if (count > 0)
            value_push(arena, lines,
                       value_text(arena, text_format(arena, "what %s made, at least %zu time%s: %s",
                                                     (*operation)->name, count, text_plural(count),
                                                     reason)));
    }
    return lines;
}
