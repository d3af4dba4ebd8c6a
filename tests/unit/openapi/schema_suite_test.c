/* Runs the JSON Schema Test Suite. Skipped where its files are absent. */
#include <stdio.h>

#include "openapi/schema.h"
#include "unit.h"

#define SUITE AAT_SOURCE_DIR "/../shared/data/json-schema-suite"

/* They validate against a meta-schema, or switch vocabularies off through one. */
static const char *const left_out[] = {
    "validate definition against metaschema",
    "remote ref, containing refs itself",
    "schema that uses custom metaschema with with no validation vocabulary",
};

/* Optional formats that are not, or not wholly, enforced. */
static bool is_known_gap(const char *file, const char *group) {
    return strstr(file, "idn-") || strstr(group, "punycode") ||
           text_equal(file, "ecmascript-regex.json");
}

typedef struct {
    SchemaOptions options;
    bool allow_known_gaps;
    size_t passed, failed, left_out, unexpected;
} Tally;

/* The suite's remotes/ folder stands for this address; nothing is sent to it. */
static bool read_remote(void *state, Arena *arena, const char *url, String *text, Error *error) {
    (void)state;
    String prefix = STRING("http://localhost:1234/");
    if (!string_starts_with(string_of(url), prefix))
        return error_fail(error, "not in the suite");
    return file_read(arena, path_join(arena, SUITE "/remotes", url + prefix.length), MEGABYTE, text,
                     error);
}

static const char *description(Arena *arena, const Value *value) {
    return string_to_text(arena, value_as_string(value_get(value, "description")));
}

static void run_group(Arena *arena, const char *file, const Value *group, Tally *tally) {
    const Value *tests = value_get(group, "tests");
    for (size_t i = 0; i < COUNT_OF(left_out); i++) {
        if (text_equal(description(arena, group), left_out[i])) {
            tally->left_out += value_count(tests);
            return;
        }
    }
    Error error = {.arena = arena};
    const Schema *schema =
        schema_compile(arena, value_get(group, "schema"), &tally->options, &error);
    VALUE_EACH_ITEM (test, tests) {
        const Value *data = value_get(test, "data");
        bool expected = value_is_true(value_get(test, "valid"));
        Validation validation = {0};
        bool right =
            schema_validate(arena, schema, data, SCHEMA_EITHER_WAY, "$", &validation) == expected &&
            schema_accepts(arena, schema, data, SCHEMA_EITHER_WAY) == expected &&
            (validation.violations.count == 0) == expected && !validation.skip_reason;
        *(right ? &tally->passed : &tally->failed) += 1;
        if (right || (tally->allow_known_gaps && is_known_gap(file, description(arena, group))))
            continue;
        tally->unexpected++;
        printf("wrong: %s: %s: %s\n", file, description(arena, group), description(arena, test));
    }
}

/* Runs the files in `folder` whose names hold `part`. */
static Tally run_folder(Arena *arena, const char *folder, const char *part, Tally tally) {
    if (!path_exists(SUITE))
        skip();
    const char *directory = path_join(arena, SUITE "/tests", folder);
    tally.options.remote.fetch = read_remote;
    Error error = {.arena = arena};
    NameList files = {0};
    assert_true(directory_list(arena, directory, &files, &error));
    LIST_EACH (const char *, file, &files) {
        if (!strstr(*file, part))
            continue;
        String text;
        assert_true(file_read(arena, path_join(arena, directory, *file), MEGABYTE, &text, &error));
        const Value *groups = json_parse(arena, text, &error);
        VALUE_EACH_ITEM (group, groups)
            run_group(arena, *file, group, &tally);
    }
    printf("%s/*%s: %zu of %zu, and %zu left out\n", folder, part, tally.passed,
           tally.passed + tally.failed, tally.left_out);
    return tally;
}

static void assert_all_pass(Arena *arena, const char *folder, const char *part,
                            SchemaOptions options) {
    Tally tally = run_folder(arena, folder, part, (Tally){options});
    assert_int_equal(tally.failed, 0);
    assert_true(tally.passed > 0);
}

TEST(passes_the_required_cases_of_draft_4) {
    assert_all_pass(arena, "draft4", ".json", (SchemaOptions){SCHEMA_DRAFT_4});
}

TEST(passes_the_required_cases_of_2020_12) {
    assert_all_pass(arena, "draft2020-12", ".json", (SchemaOptions){SCHEMA_2020_12, true});
}

TEST(passes_the_optional_cases_of_draft_4) {
    assert_all_pass(arena, "draft4/optional", "regex.json", (SchemaOptions){SCHEMA_DRAFT_4});
    assert_all_pass(arena, "draft4/optional", ".json", (SchemaOptions){SCHEMA_DRAFT_4});
    assert_all_pass(arena, "draft4/optional/format", ".json", (SchemaOptions){SCHEMA_DRAFT_4});
}

TEST(passes_the_optional_regex_and_number_cases_of_2020_12) {
    const char *const parts[] = {"regex.json", "bignum.json", "float-overflow.json"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_all_pass(arena, "draft2020-12/optional", parts[i], (SchemaOptions){SCHEMA_2020_12});
}

TEST(passes_most_optional_format_cases_of_2020_12) {
    Tally tally =
        run_folder(arena, "draft2020-12/optional/format", ".json", (Tally){{SCHEMA_2020_12}, true});
    assert_int_equal(tally.unexpected, 0);
    assert_true(tally.passed > 0);
}

RUN_TESTS(CASE(passes_the_required_cases_of_draft_4), CASE(passes_the_required_cases_of_2020_12),
          CASE(passes_the_optional_cases_of_draft_4),
          CASE(passes_the_optional_regex_and_number_cases_of_2020_12),
          CASE(passes_most_optional_format_cases_of_2020_12))
