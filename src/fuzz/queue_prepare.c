/* What the queue works out once about each of a target's cases. */
#include "fuzz/fields.h"
#include "fuzz/merge.h"
#include "fuzz/queue.h"

#define FIRST_MERGE_SIZE 4

/* The declared cases know only the graph, so their edge values may break the spec. */
static bool is_forbidden(Arena *arena, const Target *target, const Case *fuzz_case) {
    const Attempt *happy = &target->happy->last;
    if (fuzz_case->mode != MODE_EDGE || fuzz_case->family != FAMILY_DECLARED || !happy->operation)
        return fuzz_case->mode == MODE_NEGATIVE;
    Patches patches = case_patches(arena, target->layout, fuzz_case);
    Request request = *happy->request;
    return patches_apply(arena, &patches, &request, &(Error){.arena = arena}) &&
           openapi_check_request(arena, happy->operation, &request).violations.count >
               happy->request_check.violations.count;
}

/* The node that made what the field names; or "". It tells one `id` from another. */
static const char *maker_of(Arena *arena, const Target *target, const char *field) {
    const Topology *topology = target->topology;
    LIST_EACH (const InputLink, link, &topology->vertices[target->step->index].links)
        if (text_equal(field, field_of_input(arena, target->layout, link->input)))
            return topology->vertices[topology_maker(topology, link)].step->node->name;
    return "";
}

/* The fields of one name have a list of these, one for each name of a value. */
typedef struct NamesakeRecord {
    struct NamesakeRecord *next;
    const void *value_name; /* its record in the results */
    Namesakes namesakes;
} NamesakeRecord;

static Namesakes *namesakes_of(Arena *scratch, Results *results, const Target *target,
                               const Case *fuzz_case, const char *field) {
    Arena *arena = results->arena;
    const char *key = text_format(scratch, "%s %s %d", field, maker_of(scratch, target, field),
                                  target->read_only);
    const void *value_name = MAP_OBTAIN(arena, &results->value_names,
                                        string_of(*field ? case_value_name(fuzz_case) : ""), char);
    NamesakeRecord **link =
        MAP_OBTAIN(arena, &results->namesakes, string_of(key), NamesakeRecord *);
    while (*link && (*link)->value_name != value_name)
        link = &(*link)->next;
    if (!*link)
        *link = arena_duplicate(arena, &(NamesakeRecord){.value_name = value_name}, sizeof **link);
    /* What the second user reads is no finding where anyone may. */
    bool shows_public = fuzz_case->auth == CASE_AUTH_NONE &&
                        target->flow->instance->project->environment->other_auth;
    (*link)->namesakes.patience =
        shows_public || !*field ? 0 : namesake_patience(fuzz_case, field, target->read_only);
    return &(*link)->namesakes;
}

static bool stops_early(Arena *scratch, const Target *target, const Case *fuzz_case,
                        const char *field) {
    if (fuzz_case->auth != CASE_AUTH_OWN)
        return fuzz_case->auth == CASE_AUTH_NONE || fuzz_case->auth == CASE_AUTH_WRONG;
    return field_contains("path", field) && target_edits_link(scratch, target, fuzz_case);
}

/* What is known while one target's cases are readied. */
typedef struct {
    Target *target;
    Results *results;
    Arena *arena; /* of the maps */
    Map fields, mergeable;
    bool merges;
} Preparer;

static void prepare_case(Arena *scratch, Preparer *preparer, PlannedCase *planned) {
    Target *target = preparer->target;
    Results *results = preparer->results;
    Case fuzz_case = case_unpack(scratch, planned->packed);
    NameList fields = fields_of_case(scratch, target->layout, &fuzz_case);
    const char *field = fields.count == 1 ? fields.items[0] : "";
    planned->field = map_get_text(&preparer->fields, field);
    if (!planned->field) {
        planned->field = ARENA_NEW(results->arena, FieldHistory);
        planned->field->name = text_copy(results->arena, field);
        map_put_text(preparer->arena, &preparer->fields, planned->field->name, planned->field);
    }
    planned->has_several_fields = fields.count > 1;
    planned->kind = MAP_OBTAIN(results->arena, &results->kinds,
                               string_of(case_kind(scratch, &fuzz_case, &fields)), KindHistory);
    planned->namesakes = namesakes_of(scratch, results, target, &fuzz_case, field);
    planned->stops_early = target->may_use_plan && stops_early(scratch, target, &fuzz_case, field);
    planned->is_forbidden = is_forbidden(scratch, target, &fuzz_case);
    planned->is_mergeable = preparer->merges && !planned->is_forbidden &&
                            merge_patches_of(scratch, target->layout, &fuzz_case).count > 0 &&
                            !target_edits_link(scratch, target, &fuzz_case);
    if (planned->is_mergeable && fields.count > 0)
        MAP_OBTAIN(preparer->arena, &preparer->mergeable, string_of(fields.items[0]), char);
}

void queue_prepare(Target *target, Results *results) {
    target->next = 0;
    target->merge_size = FIRST_MERGE_SIZE;
    if (!budget_is_set(&target->plan->campaign->budget))
        return;
    /* A read costs one request either way, and one filter that matches nothing hides the others. */
    Preparer preparer = {.target = target,
                         .results = results,
                         .arena = arena_create(),
                         .merges = target_is_thrifty(target) && !target->read_only &&
                                   target->settings.only.count == 0 && target->happy->has_outputs};
    Arena *scratch = arena_create();
    LIST_EACH (PlannedCase, planned, &target->cases) {
        prepare_case(scratch, &preparer, planned);
        arena_reset(scratch);
    }
    target->mergeable_fields = preparer.mergeable.count;
    arena_destroy(scratch);
    arena_destroy(preparer.arena);
}
