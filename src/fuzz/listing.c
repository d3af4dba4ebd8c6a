/* The cases that a run would send, for --fuzz-list. */
#include "base/excerpt.h"
#include "fuzz/choose.h"
#include "fuzz/declared.h"
#include "fuzz/fuzz.h"
#include "fuzz/fuzzer.h"
#include "fuzz/selection.h"

#define ID_COLUMN_LIMIT 48
#define EDIT_LIMIT 120

CaseListing fuzzer_list(Fuzzer *fuzzer) {
    Arena *arena = fuzzer->plan.arena;
    CaseListing listing = {0};
    for (size_t i = 0; i < fuzzer->targets.count; i++) {
        Target *target = fuzzer->targets.items[i];
        if (!target->is_planned)
            selection_plan(target);
        TargetCases entry = {.step = target->step, .notes = target->notes};
        LIST_EACH (const PlannedCase, planned, &target->cases)
            LIST_PUSH(arena, &entry.cases, case_unpack(arena, planned->packed));
        if (target->endless.is_offered)
            LIST_PUSH(arena, &entry.notes, "random cases follow for as long as the budget lasts");
        LIST_PUSH(arena, &listing, entry);
    }
    return listing;
}

static void add_table(Buffer *out, const TargetCases *entry) {
    Arena *arena = out->arena;
    size_t width = 0;
    LIST_EACH (const Case, fuzz_case, &entry->cases) {
        size_t length = strlen(fuzz_case->id);
        width = length > width && length <= ID_COLUMN_LIMIT ? length : width;
    }
    buffer_format(out, "%s: %zu case%s\n", text_printable(arena, entry->step->id),
                  entry->cases.count, text_plural(entry->cases.count));
    LIST_EACH (const Case, fuzz_case, &entry->cases) {
        String edit = string_of(case_describe(arena, case_record(arena, fuzz_case, NULL)));
        buffer_format(out, "  %-*s  %-8s  ", (int)width, text_printable(arena, fuzz_case->id),
                      mode_name(fuzz_case->mode));
        buffer_add(out, excerpt_of(edit, EDIT_LIMIT));
        buffer_add_text(out, edit.length > EDIT_LIMIT ? "...\n" : "\n");
    }
    LIST_EACH (const char *const, note, &entry->notes)
        buffer_format(out, "  note: %s\n", text_printable(arena, *note));
}

String case_listing_text(Arena *arena, const CaseListing *listing) {
    Buffer out = {.arena = arena};
    LIST_EACH (const TargetCases, entry, listing) {
        buffer_add_text(&out, out.length > 0 ? "\n" : "");
        add_table(&out, entry);
    }
    if (listing->count == 0)
        buffer_add_text(&out,
                        "No step is fuzzed: name one with --fuzz, or give it a fuzz block.\n");
    return buffer_string(&out);
}

Value *case_listing_value(Arena *arena, const CaseListing *listing) {
    Value *targets = value_array(arena);
    LIST_EACH (const TargetCases, entry, listing) {
        Value *target = value_object(arena), *cases = value_array(arena);
        LIST_EACH (const Case, fuzz_case, &entry->cases)
            value_push(arena, cases, case_encode(arena, fuzz_case));
        value_add_text(arena, target, "target", entry->step->id);
        value_add_text(arena, target, "node", entry->step->node->name);
        value_add(arena, target, "cases", cases);
        value_add_names(arena, target, "notes", &entry->notes);
        value_push(arena, targets, target);
    }
    return targets;
}

bool fuzz_declared_cases(Arena *arena, const PlanInstance *instance, const Step *step,
                         const FuzzOptions *options, uint64_t seed, Cases *cases, Error *error) {
    if (step_is_negative(step))
        return refuse_negative_step(step, error);
    if (!step->node->template)
        return error_fail(error, "%s has no template", step_label(error->arena, step));
    LIST_EACH (const char *const, name, &options->inputs) {
        if (node_input(step->node, *name))
            continue;
        NameList valid = node_input_names(arena, step->node);
        error_fail(error, "%s has no input %s", step->node->name, text_quote(error->arena, *name));
        return error_suggest(error, string_of(*name), &valid);
    }
    Target target = {.step = step,
                     .layout = template_layout(arena, step->node->template, (OuterHeaders){0}),
                     .settings = target_settings(NULL, options)};
    Declaration declaration = {step, target.layout, instance->project->domain, NULL, clock_now()};
    *cases = declared_cases(arena, &declaration, &target.settings.inputs);
    selection_filter(arena, &target, cases);
    selection_cap(arena, &target, seed, cases);
    return true;
}
