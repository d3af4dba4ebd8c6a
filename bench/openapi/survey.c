/* Surveys one OpenAPI document and prints the tallies as JSON. survey.py calls it.
 *
 * It makes a sample of each size for every request schema and validates it. It then builds requests
 * from valid samples, through the generated template, and checks them: a
 * violation there is a false alarm, or a request that does not say what its values did. */
#include <stdio.h>

#include "base/utf8.h"
#include "data/json.h"
#include "infer/project/generate.h"
#include "openapi/check.h"
#include "openapi/codec.h"
#include "openapi/sample.h"
#include "project/template_file.h"

enum { SHOWN_FAILURES = 10 };

typedef enum { BODIES, PARAMETERS, RENDERED, TALLY_COUNT } TallyKind;

static const char *const tally_names[] = {"bodies", "parameters", "rendered"};

typedef struct {
    int64_t tried, passed;
    NameList failures;
} Tally;

typedef struct {
    Arena *arena, *scratch;
    Random random;
    const OpenApiOperation *operation;
    Tally tallies[TALLY_COUNT];
} Survey;

static void record(Survey *survey, TallyKind kind, const Validation *validation) {
    Tally *tally = &survey->tallies[kind];
    tally->tried++;
    tally->passed += validation->violations.count == 0;
    if (validation->violations.count && tally->failures.count < SHOWN_FAILURES)
        LIST_PUSH(survey->arena, &tally->failures,
                  text_format(survey->arena, "%s: %s", survey->operation->entry->name,
                              violation_text(survey->scratch, validation->violations.items)));
}

static SampleOptions options_for(Survey *survey, SampleSize size, const char *name) {
    return (SampleOptions){size, SCHEMA_IN_REQUEST, &survey->random, .use_names = true,
                           .name = string_of(name)};
}

/* A schema counts only if its sample of every size is valid. */
static void try_schema(Survey *survey, TallyKind kind, const char *name, const Schema *schema) {
    Validation validation = {0};
    for (SampleSize size = SAMPLE_MINIMAL; size <= SAMPLE_RANDOM && !validation.violations.count;
         size++) {
        SampleOptions options = options_for(survey, size, name);
        const Value *sample = schema_sample_attempt(survey->scratch, schema, &options, NULL);
        schema_validate(survey->scratch, schema, sample, SCHEMA_IN_REQUEST, name, &validation);
    }
    record(survey, kind, &validation);
}

static const Value *sample(Survey *survey, SampleSize size, const char *name,
                           const Schema *schema) {
    SampleOptions options = options_for(survey, size, name);
    return schema_sample(survey->scratch, schema, &options);
}

/* NULL if the template cannot be filled from samples alone. */
static const Value *sample_inputs(Survey *survey, SampleSize size, const GeneratedNode *node) {
    const OpenApiMedia *media = openapi_preferred_media(&survey->operation->body);
    const Value *body = media ? sample(survey, size, "body", media->schema) : value_null();
    Value *inputs = value_object(survey->scratch);
    LIST_EACH (const RequestField *const, each, &node->tree->values) {
        const RequestField *field = *each;
        if (size == SAMPLE_MINIMAL && field->parameter && !field->required)
            continue;
        const Value *value = field->parameter ? sample(survey, size, field->input, field->schema)
                             : field->parent  ? value_lookup(body, field->name)
                                              : body;
        bool is_finished_text = field->depth == 0 && media && media->kind != MEDIA_JSON;
        if (is_finished_text || (!value && field->required))
            return NULL;
        value_add(survey->scratch, inputs, field->input, value);
    }
    return body ? inputs : NULL;
}

static void try_template(Survey *survey, SampleSize size, const GeneratedNode *node) {
    Arena *arena = survey->scratch;
    const Value *inputs = sample_inputs(survey, size, node);
    if (!inputs)
        return;
    Error error = {.arena = arena};
    Map templates = {0};
    const Request *request =
        templates_add(arena, node->template, NULL, &templates, &error)
            ? template_render(arena, templates.entries[0].value, inputs, (OuterHeaders){0}, &error)
            : NULL;
    Validation validation = {0};
    if (request)
        validation = openapi_check_request(arena, survey->operation, request);
    else
        LIST_PUSH(arena, &validation.violations,
                  (Violation){"template", error_message(arena, &error)});
    record(survey, RENDERED, &validation);
}

static void try_operation(Survey *survey) {
    const OpenApiOperation *operation = survey->operation;
    LIST_EACH (const OpenApiParameter, parameter, &operation->parameters)
        if (parameter->schema)
            try_schema(survey, PARAMETERS, parameter->name, parameter->schema);
    const OpenApiMedia *media = openapi_preferred_media(&operation->body);
    if (media && media->schema)
        try_schema(survey, BODIES, "body", media->schema);

    Error warnings = {.arena = survey->scratch};
    GeneratedNode node = generate_node(survey->scratch, operation, &warnings);
    const SampleSize sizes[] = {SAMPLE_MINIMAL, SAMPLE_FULL};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        try_template(survey, sizes[i], &node);
}

static const Value *survey_spec(Arena *arena, const OpenApi *spec) {
    Survey survey = {arena, arena_create(), random_create(1)};
    int64_t disabled = 0;
    LIST_EACH (const OpenApiEntry, entry, &spec->entries) {
        arena_reset(survey.scratch);
        survey.operation = openapi_operation(spec, entry);
        if (survey.operation->defect)
            disabled++;
        else
            try_operation(&survey);
    }
    arena_destroy(survey.scratch);

    Value *report = value_object(arena);
    value_add_integer(arena, report, "operations", (int64_t)spec->entries.count);
    value_add_integer(arena, report, "disabled", disabled);
    for (size_t i = 0; i < TALLY_COUNT; i++) {
        Value *tally = value_object(arena);
        value_add_integer(arena, tally, "tried", survey.tallies[i].tried);
        value_add_integer(arena, tally, "passed", survey.tallies[i].passed);
        value_add(arena, tally, "failures", value_names(arena, &survey.tallies[i].failures));
        value_add(arena, report, tally_names[i], tally);
    }
    return report;
}

int main(int count, char **arguments) {
    if (count != 2) {
        (void)fputs("usage: aat-spec-survey SPEC\n", stderr);
        return 2;
    }
    Arena *arena = arena_create();
    Error error = {.arena = arena};
    const OpenApi *spec = openapi_load(arena, arguments[1], NULL, &error);
    if (spec)
        puts(utf8_repair(arena, json_encode(arena, survey_spec(arena, spec))).bytes);
    else
        (void)fprintf(stderr, "%s\n", error_message(arena, &error));
    arena_destroy(arena);
    return spec ? 0 : 1;
}
