/* Loads one OpenAPI document, compiles every operation, makes a sample of each size for every
 * request schema, and prints the counts and times as JSON. run.py calls it. */
#include <stdio.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/utf8.h"
#include "data/json.h"
#include "data/yaml.h"
#include "openapi/check.h"

#include "openapi/sample.h"

enum { SHOWN_FAILURES = 20 };

typedef struct {
    Arena *arena, *scratch;
    Random random;
    int64_t disabled, bodies, valid_bodies, parameters, valid_parameters;
    Value *failures;
} Survey;

/* A schema counts only if a sample of every size passes the validator. */
static bool try_schema(Survey *survey, const OpenApiEntry *entry, const char *name,
                       const Schema *schema) {
    for (SampleSize size = SAMPLE_MINIMAL; size <= SAMPLE_RANDOM; size++) {
        arena_reset(survey->scratch);
        SampleOptions options = {size, SCHEMA_IN_REQUEST, &survey->random, .use_names = true,
                                 .name = string_of(name)};
        const Value *sample = schema_sample_attempt(survey->scratch, schema, &options, NULL);
        Validation validation = {0};
        if (schema_validate(survey->scratch, schema, sample, SCHEMA_IN_REQUEST, name, &validation))
            continue;
        const char *why = violation_text(survey->scratch, validation.violations.items);
        if (survey->failures->count < SHOWN_FAILURES)
            value_push(survey->arena, survey->failures,
                       value_string(survey->arena,
                                    string_format(survey->arena, "%s: %s", entry->name, why)));
        return false;
    }
    return true;
}

static void try_operation(Survey *survey, const OpenApiOperation *operation) {
    survey->disabled += operation->defect != NULL;
    LIST_EACH (const OpenApiParameter, parameter, &operation->parameters) {
        survey->parameters += parameter->schema != NULL;
        survey->valid_parameters +=
            parameter->schema &&
            try_schema(survey, operation->entry, parameter->name, parameter->schema);
    }
    const OpenApiMedia *media = openapi_preferred_media(&operation->body);
    if (media && media->schema) {
        survey->bodies++;
        survey->valid_bodies += try_schema(survey, operation->entry, "body", media->schema);
    }
}

static int64_t microseconds_since(Duration start) {
    return (clock_monotonic() - start) / MICROSECOND;
}

static int64_t time_parsing(const char *path) {
    Arena *arena = arena_create();
    Error error = {.arena = arena};
    Duration start = clock_monotonic();
    const Source *source = source_read(arena, path, OPENAPI_SIZE_LIMIT, &error);
    if (source)
        document_parse(arena, source, &error);
    int64_t elapsed = microseconds_since(start);
    arena_destroy(arena);
    return elapsed;
}

static void survey_spec(Survey *survey, const OpenApi *spec, Value *report) {
    Arena *arena = survey->arena;
    LIST_EACH (const OpenApiEntry, entry, &spec->entries)
        try_operation(survey, openapi_operation(spec, entry));
    Error warnings = {.arena = arena};
    openapi_warnings(spec, &warnings);
    value_add_integer(arena, report, "operations", (int64_t)spec->entries.count);
    value_add_integer(arena, report, "disabled", survey->disabled);
    value_add_integer(arena, report, "warnings", (int64_t)warnings.problems.count);
    value_add_integer(arena, report, "bodies", survey->bodies);
    value_add_integer(arena, report, "valid_bodies", survey->valid_bodies);
    value_add_integer(arena, report, "parameters", survey->parameters);
    value_add_integer(arena, report, "valid_parameters", survey->valid_parameters);
    value_add(arena, report, "failures", survey->failures);
}

int main(int count, char **arguments) {
    if (count != 2) {
        (void)fputs("usage: aat-spec-survey SPEC\n", stderr);
        return 2;
    }
    Arena *arena = arena_create();
    Error error = {.arena = arena};
    Value *report = value_object(arena);
    Duration start = clock_monotonic();
    const OpenApi *spec = openapi_load(arena, arguments[1], NULL, &error);
    if (spec && spec->entries.count)
        openapi_operation(spec, &spec->entries.items[spec->entries.count / 2]);
    value_add_integer(arena, report, "first_operation_us", microseconds_since(start));
    value_add_integer(arena, report, "parse_us", time_parsing(arguments[1]));

    Survey survey = {arena, arena_create(), random_create(1), .failures = value_array(arena)};
    if (spec)
        survey_spec(&survey, spec, report);
    value_add_text(arena, report, "error", error_message(arena, &error));
    puts(utf8_repair(arena, json_encode(arena, report)).bytes);
    arena_destroy(survey.scratch);
    arena_destroy(arena);
    return spec ? 0 : 1;
}
