#include "fuzz/save.h"

#include <inttypes.h>

#include "base/file.h"
#include "data/yaml.h"
#include "model/curl_line.h"
#include "project/plan/encode.h"
#include "project/plan/without_secrets.h"

/* File systems allow 255 bytes, and the write goes through a longer temporary name. */
#define NAME_LIMIT 200

static void add_name_part(Buffer *name, const char *text) {
    buffer_format(name, "%s%s", name->length > 0 ? "--" : "", text_slug(name->arena, text, "._+-"));
}

static const char *file_name(Arena *arena, const Regression *regression) {
    const FuzzedPlan *plan = regression->target->plan;
    const NameList *layers = &regression->target->flow->instance->layers;
    Buffer name = {.arena = arena};
    add_name_part(&name, plan->host->plan_name ? plan->host->plan_name : "plan");
    if (layers->count > 0)
        add_name_part(&name, names_join(arena, layers, "+"));
    add_name_part(&name, regression->target->step->id);
    add_name_part(&name, regression->fuzz_case.id);
    if (name.length > NAME_LIMIT) {
        uint64_t hash = string_hash(buffer_string(&name));
        name.length = NAME_LIMIT;
        buffer_format(&name, "-%08" PRIx32, (uint32_t)hash);
    }
    buffer_add_text(&name, ".yaml");
    return buffer_text(&name);
}

static void add_layers_and_seed(Buffer *out, const Flow *flow) {
    LIST_EACH (const char *const, layer, &flow->instance->layers) {
        buffer_add_text(out, " --layer");
        shell_add_word(out, string_of(*layer));
    }
    buffer_format(out, " --seed %" PRIu64, flow->seed);
}

static const char *description_of(Arena *arena, const Regression *regression) {
    const Flow *flow = regression->target->flow;
    const char *original = flow->instance->plan->intent.description;
    Buffer text = {.arena = arena};
    buffer_format(&text, "Fuzz regression: case %s of step %s found %s, with",
                  regression->fuzz_case.id, regression->target->step->id,
                  finding_name(regression->fuzz_case.found));
    add_layers_and_seed(&text, flow);
    buffer_format(&text, ".%s%s", original ? " " : "", original ? original : "");
    return buffer_text(&text);
}

static const FuzzBlock *pinning_block(Arena *arena, const Regression *regression) {
    const FuzzBlock *settings = &regression->target->settings;
    FuzzBlock *block = ARENA_NEW(arena, FuzzBlock);
    *block = (FuzzBlock){.scope = settings->scope == FUZZ_SCOPE_REUSE ? FUZZ_SCOPE_UNSET
                                                                      : settings->scope,
                         .fail = settings->fail | FINDING_BIT(regression->fuzz_case.found),
                         .has_fail = true,
                         .accept = settings->accept,
                         .with = settings->with,
                         .readback = settings->readback};
    /* Or the plan would ask for the second user's credential. */
    if (regression->fuzz_case.auth == CASE_AUTH_OWN && (block->with & ~FAMILY_BIT(FAMILY_AUTH)))
        block->with &= ~FAMILY_BIT(FAMILY_AUTH);
    LIST_PUSH(arena, &block->pinned, regression->fuzz_case);
    return block;
}

/* A step that was only assumed to work might stop the plan, so it stays only if the case takes it.
 */
static StepSet steps_to_keep(Arena *arena, const Regression *regression) {
    const Topology *topology = regression->target->topology;
    StepSet kept = steps_none(arena, topology);
    for (size_t i = topology->count; i-- > 0;) {
        const char *id = topology->vertices[i].step->id;
        kept[i] |= !names_contain(&regression->target->plan->host->assumed, id) ||
                   text_equal(id, regression->later) ||
                   text_equal(id, regression->fuzz_case.sequence.step);
        LIST_EACH (const size_t, need, &topology->vertices[i].needs)
            kept[*need] |= kept[i];
    }
    return kept;
}

const char *regression_save(Arena *arena, const Regression *regression, const char *directory,
                            Error *error) {
    const Step *target = regression->target->step;
    const Plan *original = regression->target->flow->instance->plan;
    if (!plan_step(original, target->id)) {
        error_fail(error, "%s comes from a mutation, so the plan has no such step to pin a case on",
                   step_label(error->arena, target));
        return NULL;
    }
    Arena *scratch = arena_create();
    Plan plan = *original;
    plan.intent.description = description_of(scratch, regression);

    plan.steps = (Steps){0};
    StepSet kept = steps_to_keep(scratch, regression);
    LIST_EACH (const Step, written, &original->steps) {
        const Step *ran = instance_step(regression->target->flow->instance, written->id);
        if (ran && !kept[ran->index])
            continue;
        Step step = *written;
        step.fuzz = text_equal(step.id, target->id) ? pinning_block(scratch, regression) : NULL;
        LIST_PUSH(scratch, &plan.steps, step);
    }
    const char *path = path_join(arena, directory, file_name(scratch, regression));
    bool written = file_write(
        path,
        yaml_encode(scratch,
                    plan_without_secrets(scratch, plan_encode(scratch, &plan, PLAN_FORM_FILE),
                                         regression->target->flow->connection->secrets)),
        0666, error);
    arena_destroy(scratch);
    return written ? path : NULL;
}
