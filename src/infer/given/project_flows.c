#include "infer/given/project_flows.h"

#include "infer/given/precedents.h"
#include "infer/given/readers.h"
#include "infer/sync/edits.h"
#include "project/plan/instance.h"
#include "rpc/extensions.h"

/* An input that only a run can fill is rendered as this and its index: digits suit every slot, and
 * come through any encoding. */
#define STAND_IN "7310582946"

enum { STEPS_PER_OPERATION = 3 };

typedef struct {
    Arena *arena;
    const Catalog *catalog;
    const char *spec; /* from graph_spec_at: NULL for a copy or a URL, which any node may be of */
    Precedents *precedents;
    GivenValues *given;
} Taker;

const Operation *project_operation(const Catalog *catalog, const Node *node) {
    const OpenApiEntry *entry =
        node->oas || spec_is_rpc(catalog->spec) ? node_entry_in(node, catalog->spec) : NULL;
    return entry ? catalog->operations.items[entry->index] : NULL;
}

/* NULL if the input comes from another step or input. */
static const Literal *literal_of(const Step *step, size_t input) {
    const ValueSource *source = step->feeds[input].source;
    const Literal *literal = source->literal.written ? &source->literal : source->pool.items;
    const References *references =
        literal && literal->expression ? expression_references(literal->expression) : NULL;
    for (size_t i = 0; references && i < references->count; i++)
        if (references->items[i].kind != REFERENCE_ENV)
            return NULL;
    return source->from.step ? NULL : literal;
}

static const Request *render(Arena *arena, const Step *step) {
    Value *inputs = value_object(arena);
    for (size_t i = 0; i < step->node->inputs.count; i++) {
        if (step->feeds[i].kind != FEED_SOURCE)
            continue;
        const Literal *literal = literal_of(step, i);
        value_add(arena, inputs, step->node->inputs.items[i].name,
                  literal && !literal->expression
                      ? literal->written
                      : value_number(arena, string_format(arena, STAND_IN "%zu", i)));
    }
    return template_render(arena, step->node->template, inputs, (OuterHeaders){0},
                           &(Error){.arena = arena});
}

/* The expression that a stand-in took the place of; null if there is none. */
static const Value *restored(Arena *arena, const Step *step, const Value *value) {
    String text = value_to_text(arena, value);
    uint64_t input = 0;
    if (!string_contains(text, STRING(STAND_IN)))
        return value;
    const Literal *literal =
        string_starts_with(text, STRING(STAND_IN)) &&
                string_to_uint64(string_slice(text, strlen(STAND_IN), NOT_FOUND), &input) &&
                input < step->node->inputs.count && step->feeds[input].kind == FEED_SOURCE
            ? literal_of(step, input)
            : NULL;
    return literal ? literal->written : value_null();
}

static bool is_new(const Precedents *precedents, const Precedent *precedent) {
    size_t count = 0;
    LIST_EACH (const Precedent, known, precedents) {
        if (!known->is_users || known->operation != precedent->operation)
            continue;
        bool is_same = known->values.count == precedent->values.count &&
                       known->after.count == precedent->after.count;
        for (size_t i = 0; is_same && i < known->values.count; i++)
            is_same = value_equal(known->values.items[i].value, precedent->values.items[i].value);
        if (is_same || ++count == STEPS_PER_OPERATION)
            return false;
    }
    return true;
}

/* Without its tenant, a call may be one that the search dares not even draft. */
static void bind_keys(const Taker *taker, const Precedent *precedent) {
    const Operation *operation = precedent->operation;
    LIST_EACH (const RequestField *const, key, &operation->keys) {
        LIST_EACH (const GivenValue, value, &precedent->values) {
            GivenValue bound = *value;
            bound.is_binding = true;
            if (given_matches(value, operation, *key) && !value_is_unset(value->value) &&
                !expression_occurs_in(value->value) &&
                !given_binding(taker->given, operation, *key))
                LIST_PUSH(taker->arena, taker->given, bound);
        }
    }
}

static void take_step(const Taker *taker, const PlanInstance *instance, const Step *step,
                      bool is_draft) {
    Arena *arena = taker->arena;
    const Operation *operation = project_operation(taker->catalog, step->node);
    const Request *request = operation && !step_is_negative(step) ? render(arena, step) : NULL;
    if (!request || (taker->spec && node_is_foreign(step->node, taker->spec)))
        return;
    const Header *type = headers_find(&request->headers, STRING("Content-Type"));
    RecordedCall call = {.method = request->method,
                         .headers = headers_to_value(arena, &request->headers)};
    recorded_set_url(arena, string_concat(arena, STRING("/"), request->target), &call);
    recorded_set_body(arena, type ? type->value : STRING(""), request->body, &call);
    Precedent precedent = precedent_of(arena, operation, &call);
    precedent.is_users = true;
    LIST_EACH (GivenValue, value, &precedent.values)
        value->value = restored(arena, step, value->value);
    for (size_t i = step->dependencies.count; i-- > 0;) {
        const Operation *earlier = project_operation(
            taker->catalog, instance->steps.items[step->dependencies.items[i]].node);
        if (earlier && earlier != operation && earlier->effect != EFFECT_READ)
            LIST_PUSH(arena, &precedent.after, earlier);
    }
    if (!is_new(taker->precedents, &precedent))
        return;
    LIST_PUSH(arena, taker->precedents, precedent);
    if (!is_draft)
        bind_keys(taker, &precedent);
}

bool project_flows_take(Arena *arena, const Project *project, const Catalog *catalog,
                        Precedents *precedents, GivenValues *given, Error *error) {
    const Taker taker = {.arena = arena,
                         .catalog = catalog,
                         .spec = graph_spec_at(arena, project->graph, catalog->spec->name),
                         .precedents = precedents,
                         .given = given};
    UserEdits edits = edits_read(arena, project);
    PlanFiles files = {0};
    if (!plans_and_drafts(arena, project, &files, error))
        return false;
    LIST_EACH (const PlanFile, file, &files) {
        Error problems = {.arena = arena};
        const Plan *plan = plan_load(arena, project->graph, file->path, &problems);
        const PlanInstance *instance =
            plan ? plan_instantiate(arena, project, plan, &(InstanceOptions){.no_mutations = true},
                                    &problems)
                 : NULL;
        /* Wiring a node anew breaks its draft, which the user has no more use for. */
        if (!instance && plan_is_draft(file) && !edits_touch_plan(arena, &edits, file))
            continue;
        if (!instance) {
            error_append(error, &problems);
            return false;
        }
        LIST_EACH (const Step, step, &instance->steps)
            take_step(&taker, instance, step, plan_is_draft(file));
    }
    return true;
}
