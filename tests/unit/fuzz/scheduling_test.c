/* The pure parts of scheduling: promise, merging, hazards and pace. */
#include "unit.h"

#include "fuzz/hazards.h"
#include "fuzz/merge.h"
#include "fuzz/pace.h"
#include "fuzz/promise.h"

static Case case_of(Arena *arena, const char *edits) {
    Case made = {.id = "it", .mode = MODE_EDGE, .family = FAMILY_PAIRS};
    const Value *members = unit_value(arena, edits);
    VALUE_EACH_MEMBER (member, members)
        LIST_PUSH(arena, &made.patches, (Patch){PATCH_BODY, member->key, PATCH_SET, member->value});
    return made;
}

static String body_of(Arena *arena, const Patches *patches) {
    Request request = {.body = STRING("{}")};
    Error error = {.arena = arena};
    assert_true(patches_apply(arena, patches, &request, &error));
    return json_encode(arena, json_parse(arena, request.body, NULL));
}

TEST(cases_merge_unless_they_touch_the_same_field) {
    static const char *const rows[][3] = {
        {"a: 1", "ab: 2", "{\"a\":1,\"ab\":2}"},
        {"a: 1", "a: 2"},
        {"a: {x: 1}", "a.x: 2"},
        {"{a: {}, a.x: 1}", "a: 2"},
        {"{a: {}, a.x: 1}", "{a: {}, a.y: 2}", "{\"a\":{\"x\":1,\"y\":2}}"},
        {"{a: {}, a.x: 1}", "{a: {}, a.x: 2}"},
        {"{a: {t: 1}, a.x: 1}", "{a: {t: 2}, a.y: 2}"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Patches merged = case_of(arena, rows[i][0]).patches,
                more = case_of(arena, rows[i][1]).patches;
        if (merge_into(arena, &merged, &more) != (rows[i][2] != NULL))
            fail_msg("%s with %s", rows[i][0], rows[i][1]);
        if (rows[i][2])
            assert_string_is(body_of(arena, &merged), rows[i][2]);
    }
}

TEST(a_forbidden_value_goes_alone) {
    Case single = case_of(arena, "a: 1");
    single.family = FAMILY_FIELDS;
    assert_int_equal(merge_patches_of(arena, &(Layout){0}, &single).count, 1);
    single.mode = MODE_NEGATIVE;
    assert_int_equal(merge_patches_of(arena, &(Layout){0}, &single).count, 0);
}

TEST(a_hazard_is_taken_out_of_other_cases) {
    static const struct {
        const char *hit, *blamed;
        size_t hits;
        const char *other, *rest;
    } rows[] = {
        {"a: 1", "body.a", 1, "{a: 1, b: 2}", "{\"b\":2}"},
        {"a: 1", "body.a", 1, "{a: 7, b: 2}", "{\"a\":7,\"b\":2}"},
        {"a: 1", "body.a", 4, "{a: 7, b: 2}", "{\"b\":2}"},
        {"{a: 1, b: 2, c: 3}", "body.a,body.b", 1, "{a: 1, b: 2}", "{\"b\":2}"},
        {"{a: 1, b: 2, c: 3}", "body.a,body.b", 1, "{a: 1, c: 3}", "{\"a\":1,\"c\":3}"},
    };
    Layout layout = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Hazards hazards = {0};
        Case hit = case_of(arena, rows[i].hit), other = case_of(arena, rows[i].other);
        NameList blamed = names_split(arena, rows[i].blamed, ','),
                 elsewhere = names_split(arena, "body.c", ',');
        hazards_note(arena, arena, &hazards, &layout, &hit, &blamed, rows[i].hits);
        hazards_remove(arena, &hazards, &layout, &other);
        assert_string_is(body_of(arena, &other.patches), rows[i].rest);
        assert_int_equal(hazards_hits(&hazards, &blamed), rows[i].hits);
        assert_int_equal(hazards_hits(&hazards, &elsewhere), 0);
    }
}

static double promise(CaseRank rank, KindHistory kind, size_t hits) {
    return case_promise(&(Prospect){.outline = {.rank = rank},
                                    .kind = &kind,
                                    .is_kind_untried = true,
                                    .known_hits = hits,
                                    .requests = 1});
}

TEST(a_validator_moves_a_kind_back_and_a_crash_moves_it_up) {
    KindHistory fresh = {0}, refused = {0};
    for (size_t i = 0; i < 12; i++)
        kind_note_answer(&refused, true, false);
    assert_true(promise(RANK_FIRST, refused, 0) < promise(RANK_SECOND, fresh, 0));
    assert_true(promise(RANK_FIRST, refused, 0) > promise(RANK_LAST, fresh, 0));
    assert_true(promise(RANK_LAST, (KindHistory){.crashes = 1}, 0) > promise(RANK_FIRST, fresh, 0));
    assert_true(promise(RANK_FIRST, fresh, 2) < promise(RANK_SECOND, fresh, 0));
    assert_true(promise(RANK_FIRST, fresh, 0) * target_weight(9999, 9999) >
                promise(RANK_SECOND, fresh, 0) * target_weight(0, 0));
}

static double promise_after(Case fuzz_case, const char *field, bool is_read, Namesakes namesakes) {
    fuzz_case.id = "a.b";
    namesakes.patience = namesake_patience(&fuzz_case, field, is_read);
    return case_promise(&(Prospect){.outline = case_outline(&fuzz_case),
                                    .kind = &(KindHistory){0},
                                    .namesakes = namesakes,
                                    .is_kind_untried = true,
                                    .requests = 1});
}

TEST(what_a_value_did_to_a_field_counts_for_its_namesakes) {
    Case value = {0}, stranger = {.auth = CASE_AUTH_NONE};
    Namesakes dull = {.misses = 5};
    double second = promise(RANK_SECOND, (KindHistory){0}, 0);
    assert_true(promise_after(value, "path.project", true, dull) < second);
    assert_true(promise_after(value, "query.page", true, dull) < second);
    assert_true(promise_after(value, "body.name", false, dull) > second);
    assert_true(promise_after(value, "query.page", true, (Namesakes){.misses = 99, .crashes = 1}) >
                promise(RANK_FIRST, (KindHistory){.crashes = 1}, 0));
    assert_true(promise_after(stranger, "credential", true, dull) < second);
    assert_true(promise_after(stranger, "credential", false, (Namesakes){.misses = 99}) > second);
}

/* The mean number of lanes, on a server with so many workers. */
static size_t lanes_for(size_t workers, Duration latency, size_t throttled_from) {
    Pace pace = {.lanes = 1, .most = 8};
    size_t sum = 0, answers = 5000;
    for (size_t i = 0; i < answers; i++) {
        Duration took =
            pace.lanes > workers ? latency * (Duration)pace.lanes / (Duration)workers : latency;
        pace_note(&pace, took, latency, pace.lanes >= throttled_from);
        sum += pace.lanes;
    }
    return (sum + answers / 2) / answers;
}

TEST(lanes_are_added_while_they_get_more_done) {
    assert_int_equal(lanes_for(64, 50 * MILLISECOND, 99), 8);
    assert_int_equal(lanes_for(1, 50 * MILLISECOND, 99), 1);
    assert_in_range(lanes_for(2, 50 * MILLISECOND, 99), 2, 4);
    assert_int_equal(lanes_for(64, 50 * MILLISECOND, 4), 2);
    assert_int_equal(lanes_for(64, MILLISECOND, 99), 1);
}

RUN_TESTS(CASE(cases_merge_unless_they_touch_the_same_field), CASE(a_forbidden_value_goes_alone),
          CASE(a_hazard_is_taken_out_of_other_cases),
          CASE(a_validator_moves_a_kind_back_and_a_crash_moves_it_up),
          CASE(what_a_value_did_to_a_field_counts_for_its_namesakes),
          CASE(lanes_are_added_while_they_get_more_done))
