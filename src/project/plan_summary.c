#include "project/plan_summary.h"

#include "project/plan/recipe.h"

static const char *first_line(Arena *arena, const char *text) {
    String line, rest;
    string_cut(string_trim(string_of(text)), '\n', &line, &rest);
    return string_printable(arena, line);
}

static const char *recipe_picks(Arena *arena, const Recipe *recipe) {
    Buffer out = {.arena = arena};
    buffer_add_text(&out, recipe->workflow);
    LIST_EACH (const SlotChoice, choice, &recipe->choices)
        buffer_format(&out, "%s%s: %s", choice == recipe->choices.items ? " (" : ", ", choice->slot,
                      choice->option);
    buffer_add_text(&out, recipe->choices.count ? ")" : "");
    LIST_EACH (const char *const, addon, &recipe->addons)
        buffer_format(&out, " + %s", *addon);
    return buffer_text(&out);
}

PlanSummary plan_summarize(Arena *arena, const char *path) {
    Arena *scratch = arena_create();
    Error problems = {.arena = scratch};
    const Value *document = decode_read_file(scratch, path, &problems);
    bool is_recipe = document && recipe_is_document(document);
    const Recipe *recipe = is_recipe ? recipe_decode(scratch, document, &problems) : NULL;
    const Plan *plan = document && !is_recipe ? plan_decode(scratch, document, &problems) : NULL;

    PlanSummary summary = {"(parse error)", ""};
    if (recipe && !error_failed(&problems))
        summary = (PlanSummary){"recipe", first_line(arena, recipe_picks(scratch, recipe))};
    else if (plan && !error_failed(&problems))
        summary = (PlanSummary){
            text_format(arena, "%2zu steps", plan->steps.count),
            first_line(arena, plan->intent.goal ? plan->intent.goal : plan_title(plan))};
    arena_destroy(scratch);
    return summary;
}
