#include "../openapi/specs.h"
#include "base/random.h"
#include "infer/reach/complaint.h"
#include "infer/reach/mentions.h"
#include "infer/reach/offers.h"
#include "operation/catalog.h"

static const char *joined(Arena *arena, StringList texts) {
    NameList names = {0};
    LIST_EACH (const String, text, &texts)
        LIST_PUSH(arena, &names, string_to_text(arena, *text));
    return names_join(arena, &names, "|");
}

static const Call *bare_call(Arena *arena) {
    const OpenApi *spec = spec_of(
        arena, V3_0,
        "paths: {/pets: {post: {requestBody: {content: {application/json: {schema: {properties: {"
        "type: {}, name: {}, maxRetentionPeriod: {}, shelterId: {type: string}, "
        "owner: {properties: {name: {}, email: {}}}}}}}}}}}");
    const Catalog *catalog = catalog_create(arena, spec, &(Selector){0}, &(Error){.arena = arena});
    return call_derive(arena, &(Call){.operation = catalog->operations.items[0]});
}

TEST(a_complaint_is_its_messages_after_their_places) {
    static const char *const rows[][2] = {
        {"{\"message\":\"no\",\"path\":\"/pets\",\"timestamp\":\"now\",\"status\":400}", "no"},
        {"{\"detail\":[{\"loc\":[\"body\",\"a\",0,\"b\"],\"msg\":\"short\",\"input\":\"x\"}]}",
         "a.b: short"},
        {"{\"errors\":[{\"source\":{\"pointer\":\"/data/a\"},\"title\":\"blank\"}]}",
         "/data/a: blank"},
        {"{\"email\":[\"is taken\",\"is long\"]}", "email: is taken\nemail: is long"},
        {"<html><h1>Bad</h1> <p>name is missing</p></html>", "Bad\nname is missing"},
        {" plain words\n", "plain words"},
        {"{\"kind\":\"Oops\",\"message\":\"no "
         "good\",\"of\":{\"size\":\"required\",\"sort\":\"pet\"}}",
         "no good\nof.size: required"},
        {"{\"size\":\"big\"}", "size: big"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        String body = string_of(rows[i][0]);
        assert_string_equal(complaint_of(arena, json_parse(arena, body, NULL), body), rows[i][1]);
    }
}

TEST(the_likeliest_field_comes_first) {
    static const char *const rows[][2] = {
        {"a valid retention period is not set", "maxRetentionPeriod"},
        {"max_retention_period is too short", "maxRetentionPeriod"},
        {"owner.name: is required", "name2"},
        {"name is required", "name"},
        {"wrong type for email", "email"},
        {"no such shelter", "shelterId"},
        {"something broke", ""},
    };
    const Call *call = bare_call(arena);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Mentions mentions =
            mentions_in(arena, call, &(Answer){.status = 400, .complaint = rows[i][0]});
        const RequestField *first = mentions.count > 0 ? mentions.items[0].field : NULL;
        const char *name = !first ? "" : string_to_text(arena, first->name);
        bool is_owners_name = first && first->depth == 2 && text_equal(name, "name");
        assert_string_equal(is_owners_name ? "name2" : name, rows[i][1]);
    }
}

TEST(a_path_names_one_field_and_its_namesakes_are_by_the_way) {
    static const char *const rows[][2] = {
        {"owner.name: name or type is required", "owner.name: name or type is required"},
        {"bad pet: [owner.email: too long, owner[0].name: missing]",
         "owner.email: too long, |owner[0].name: missing]"},
        {"/data/owner/email is no type of name", "/data/owner/email is no type of name"},
        {"type: not for that name", "type: not for that name"},
    };
    const Call *call = bare_call(arena);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Mentions mentions =
            mentions_in(arena, call, &(Answer){.status = 400, .complaint = rows[i][0]});
        StringList exact = {0};
        LIST_EACH (const Mention, mention, &mentions)
            if (mention->score >= MENTION_EXACT)
                LIST_PUSH(arena, &exact, mention->line);
        assert_string_equal(joined(arena, exact), rows[i][1]);
    }
}

TEST(a_text_offers_values) {
    static const struct {
        StringList (*read)(Arena *, String);
        const char *text, *offers;
    } rows[] = {
        {offers_quoted, "must be one of: open, closed", "open|closed"},
        {offers_quoted, "'x' isn't valid; allowed are 'a b' and 'c'", "a b|c|x"},
        {offers_quoted, "supported: [red green]", "red|green"},
        {offers_quoted, "Valid values are:\n* sha1\n* sha2-256", "sha1|sha2-256"},
        {offers_quoted, "it is not valid", ""},
        {offers_by_bounds, "must be between 10 and 20", "15|11|10|9|21|20|19"},
        {offers_by_bounds, "at least 3 characters",
         "{{random 4 lower}}|{{random 3 lower}}|{{random 2 lower}}"},
        {offers_by_bounds, "no bounds here", ""},
        {offers_by_format, "unknown time zone",
         "UTC|{{now + 1 day}}|{{now - 1 day}}|12:00|12:00:00"},
        {offers_by_pattern, "does not match ^ab{2}$", "abb"},
        {offers_by_pattern, "does not match ^(a$", ""},
        {offers_of_media, "use application/x-ndjson and/or text/csv.",
         "application/x-ndjson|text/csv"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(joined(arena, rows[i].read(arena, string_of(rows[i].text))),
                            rows[i].offers);
}

TEST(a_complaint_asks_for_names) {
    assert_string_equal(
        joined(arena, complaint_missing_names(arena,
                                              "role is a required field\nmissing key 'to'\n"
                                              "[Head]: Required\nit is too late",
                                              false)),
        "role|to|Head");
}

/* What a server quotes must come back as a part of its text, and never as an expression. */
TEST(any_text_is_read_within_its_bounds) {
    static const char *const pieces[] = {
        "'",     "\"",          "`",  "[",      "]",
        "<",     ">",           ", ", " or ",   "^",
        "$",     "\n",          "* ", "one of", "required",
        "name",  "-",           "9",  "1e400",  "99999999999999999999",
        " days", " characters", "{{", ".",      "\xff",
        " "};
    const Call *call = bare_call(arena);
    for (uint64_t seed = 0; seed < 3000; seed++) {
        Arena *scratch = arena_create();
        Random random = random_derive(seed, STRING("text"), 0);
        Buffer out = {.arena = scratch};
        for (size_t i = random_below(&random, 14); i-- > 0;)
            buffer_add_text(&out, pieces[random_below(&random, COUNT_OF(pieces))]);
        String text = buffer_string(&out);
        StringList quoted = offers_quoted(scratch, text),
                   matched = offers_by_pattern(scratch, text);
        LIST_EACH (const String, offer, &quoted)
            assert_true(string_contains(text, *offer));
        LIST_EACH (const String, offer, &matched)
            assert_false(string_contains(*offer, STRING("{{")));
        assert_true(offers_by_bounds(scratch, text).count <= 8);
        const char *complaint = complaint_of(scratch, NULL, text);
        assert_true(strlen(complaint) <= text.length);
        StringList names = complaint_missing_names(scratch, complaint, false);
        LIST_EACH (const String, name, &names)
            assert_true(string_contains(text, *name));
        Mentions mentions =
            mentions_in(scratch, call, &(Answer){.status = 400, .complaint = complaint});
        for (size_t i = 1; i < mentions.count; i++)
            assert_true(mentions.items[i - 1].score >= mentions.items[i].score);
        arena_destroy(scratch);
    }
}

RUN_TESTS(CASE(a_complaint_is_its_messages_after_their_places),
          CASE(the_likeliest_field_comes_first),
          CASE(a_path_names_one_field_and_its_namesakes_are_by_the_way), CASE(a_text_offers_values),
          CASE(a_complaint_asks_for_names), CASE(any_text_is_read_within_its_bounds))
