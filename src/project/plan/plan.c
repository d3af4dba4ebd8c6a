#include "project/plan/recipe.h"
#include "project/plan/shapes.h"

const Shape plan_metadata_shape =
    SHAPE(PlanMetadata, "the metadata", {"created", decode_text, offsetof(PlanMetadata, created)},
          {"prompt", decode_text, offsetof(PlanMetadata, prompt)},
          {"graphVersion", decode_text, offsetof(PlanMetadata, graph_version)},
          FIELD_LOCATION(PlanMetadata, location));

static const Shape constraint_shape =
    SHAPE(IntentConstraint, "a constraint", {"type", decode_text, offsetof(IntentConstraint, type)},
          {"name", decode_text, offsetof(IntentConstraint, name)},
          {"description", decode_text, offsetof(IntentConstraint, description)},
          {"applies_to", decode_names, offsetof(IntentConstraint, applies_to)},
          FIELD_LOCATION(IntentConstraint, location));

static const Shape constraints_shape =
    SHAPE(Intent, "the constraints",
          {"hard", decode_list, offsetof(Intent, hard), .detail = &constraint_shape},
          {"soft", decode_list, offsetof(Intent, soft), .detail = &constraint_shape},
          {"free", decode_names, offsetof(Intent, free)});

static void finish_intent(Decoder *decoder, const Value *value, void *target) {
    (void)decoder;
    Intent *intent = target;
    intent->location = decode_value_location(value, "goal");
}

static const Shape intent_shape =
    SHAPE_FINISHED(Intent, "the intent", finish_intent,
                   {"description", decode_text, offsetof(Intent, description)},
                   {"goal", decode_text, offsetof(Intent, goal)},
                   {"constraints", decode_struct, 0, .detail = &constraints_shape});

static const char *const run_on_names[] = {"always", "success", "failure", NULL};

const char *run_on_name(RunOn run_on) {
    return run_on_names[run_on];
}

static const Shape cleanup_shape =
    SHAPE(CleanupEntry, "a cleanup entry",
          {"node", decode_text, offsetof(CleanupEntry, node_name), FIELD_REQUIRED},
          {"runOn", decode_choice, offsetof(CleanupEntry, run_on), .detail = run_on_names},
          FIELD_LOCATION(CleanupEntry, location));

static void finish_execution(Decoder *decoder, const Value *value, void *target) {
    (void)target;
    const Value *steps = value_get(value, "steps");
    if (value_is(steps, VALUE_ARRAY) && steps->count == 0)
        error_set(decoder->error, steps->location, "a plan needs at least one step");
}

static const Shape execution_shape = SHAPE_FINISHED(
    Plan, "the execution section", finish_execution,
    {"steps", decode_list, offsetof(Plan, steps), FIELD_REQUIRED, &step_shape},
    {"verification", decode_list, offsetof(Plan, verification), .detail = &verification_shape},
    {"cleanup", decode_list, offsetof(Plan, cleanup), .detail = &cleanup_shape});

static bool refuse_kind(Decoder *decoder, const Value *value, void *target) {
    (void)target;
    if (value_is_text(value, "recipe"))
        return error_set(decoder->error, value->location, "expected a plan here, not a recipe");
    error_set(decoder->error, value->location, "unknown key \"kind\" in a plan");
    return error_hint(decoder->error, "only a recipe has one, written \"kind: recipe\"");
}

/* The target is the whole Plan. */
static bool decode_plan_headers(Decoder *decoder, const Value *value, void *target) {
    Plan *plan = target;
    return decode_texts_or_secrets(decoder, value, &plan->headers, &plan->secret_headers);
}

static const Shape plan_shape =
    SHAPE(Plan, "a plan", {"execution", decode_struct, 0, FIELD_REQUIRED, &execution_shape},
          {"metadata", decode_struct, offsetof(Plan, metadata), .detail = &plan_metadata_shape},
          {"graph", decode_text, offsetof(Plan, graph)},
          {"intent", decode_struct, offsetof(Plan, intent), .detail = &intent_shape},
          {"auth", decode_auth, offsetof(Plan, auth)}, {"headers", decode_plan_headers, 0},
          {"knownIssue", decode_pointer, offsetof(Plan, known_issue), .detail = &known_issue_shape},
          {"kind", refuse_kind, 0, FIELD_HIDDEN}, FIELD_LOCATION(Plan, location));

/* Each of these slips would otherwise show as several unknown and missing keys. */
static bool check_outline(const Value *document, Error *error) {
    if (value_get(document, "execution") || recipe_is_document(document))
        return true;
    if (value_get(document, "selection"))
        return error_set(error, decode_key_location(document, "kind"),
                         "a file with \"selection\" is a recipe, and needs \"kind: recipe\"");
    if (value_get(document, "steps"))
        return error_set(error, decode_key_location(document, "steps"),
                         "\"steps\" belongs under the key \"execution\"");
    return true;
}

Plan *plan_decode(Arena *arena, const Value *document, Error *error) {
    if (!check_outline(document, error))
        return NULL;
    Plan *plan = ARENA_NEW(arena, Plan);
    Decoder decoder = {.arena = arena, .error = error};
    return decode_shape(&decoder, document, &plan_shape, plan) ? plan : NULL;
}

Plan *plan_from_document(Arena *arena, const Graph *graph, const Value *document, Error *error) {
    if (!recipe_is_document(document))
        return plan_decode(arena, document, error);
    const Recipe *recipe = recipe_decode(arena, document, error);
    return recipe ? recipe_expand(arena, graph, recipe, error) : NULL;
}

Plan *plan_load(Arena *arena, const Graph *graph, const char *path, Error *error) {
    size_t errors = error->error_count;
    const Value *document = decode_read_file(arena, path, error);
    Plan *plan = document ? plan_from_document(arena, graph, document, error) : NULL;
    return error->error_count == errors ? plan : NULL;
}

Headers plan_headers(Arena *arena, const Plan *plan) {
    Headers headers = headers_copy(arena, &plan->headers);
    LIST_EACH (const SecretReference, reference, &plan->secret_headers) {
        const char *value = secret_read(reference, NULL);
        if (value)
            headers_set(arena, &headers, string_of(reference->name), string_of(value));
    }
    return headers;
}

const Step *plan_step(const Plan *plan, const char *id) {
    LIST_EACH (const Step, step, &plan->steps)
        if (text_equal(step->id, id))
            return step;
    return NULL;
}

const char *plan_title(const Plan *plan) {
    const char *candidates[] = {plan->metadata.prompt, plan->intent.description, plan->intent.goal};
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (candidates[i] && *candidates[i])
            return candidates[i];
    return NULL;
}
