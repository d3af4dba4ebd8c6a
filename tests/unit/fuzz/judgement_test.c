#include "unit.h"

#include "fuzz/judgement.h"

typedef enum { FITS, BREAKS_SPEC, UNDOCUMENTED } Fit;

static Finding judge(Arena *arena, CaseMode mode, int status, Fit fit, int accepted) {
    Response response = {.status = status};
    StepResult result = {.last = {.request = &(Request){0},
                                  .response = status > 0 ? &response : NULL,
                                  .status = status > 0 ? status : 0,
                                  .failure = status < 0 ? WIRE_CANNOT_CONNECT : WIRE_DROPPED,
                                  .response_check = {.undocumented = fit == UNDOCUMENTED}}};
    if (fit != FITS)
        LIST_PUSH(arena, &result.last.response_check.validation.violations,
                  (Violation){"body", "must be an object"});
    StatusPattern accept = {accepted, accepted};
    Criteria criteria = {.happy = &(StepResult){.has_outputs = true}, .accept = {&accept, 1, 1}};
    return judge_answer(arena, &(Case){.mode = mode}, &result, &criteria).finding;
}

TEST(the_gravest_finding_that_applies_wins) {
    static const struct {
        CaseMode mode;
        int status; /* 0 for a dropped connection, -1 for none */
        Fit fit;
        Finding finding;
        int accepted;
    } rows[] = {
        {MODE_EDGE, -1, FITS, FINDING_NOT_SENT},
        {MODE_EDGE, 0, FITS, FINDING_NO_RESPONSE},
        {MODE_NEGATIVE, 503, BREAKS_SPEC, FINDING_SERVER_ERROR},
        {MODE_POSITIVE, 429, UNDOCUMENTED, FINDING_THROTTLED},
        {MODE_NEGATIVE, 200, BREAKS_SPEC, FINDING_SCHEMA_VIOLATION, 200},
        {MODE_NEGATIVE, 201, UNDOCUMENTED, FINDING_ACCEPTED_INVALID},
        {MODE_POSITIVE, 422, UNDOCUMENTED, FINDING_REJECTED_VALID},
        {MODE_POSITIVE, 409, UNDOCUMENTED, FINDING_NONE, 409},
        {MODE_EDGE, 418, UNDOCUMENTED, FINDING_UNDOCUMENTED_STATUS},
        {MODE_NEGATIVE, 302, FITS, FINDING_NONE},
        {MODE_POSITIVE, 302, FITS, FINDING_NONE},
        {MODE_EDGE, 400, FITS, FINDING_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(
            finding_name(judge(arena, rows[i].mode, rows[i].status, rows[i].fit, rows[i].accepted)),
            finding_name(rows[i].finding));
}

TEST(the_criteria_can_excuse_an_answer_or_find_it_slow) {
    static const StepResult worked = {.has_outputs = true}, refused = {0};
    static const struct {
        CaseMode mode;
        int status;
        Criteria criteria;
        Finding finding;
    } rows[] = {
        {MODE_POSITIVE, 400, {&refused}, FINDING_NONE},
        {MODE_EDGE, 503, {&worked, .is_transient = true}, FINDING_THROTTLED},
        {MODE_EDGE, 500, {&worked, .ignore = FINDING_BIT(FINDING_SERVER_ERROR)}, FINDING_NONE},
        {MODE_NEGATIVE, 200, {&worked, .door = DOOR_LOGIN}, FINDING_NONE},
        {MODE_NEGATIVE, 200, {&worked, .door = DOOR_FORBIDDEN}, FINDING_ACCEPTED_INVALID},
        {MODE_NEGATIVE, 200, {&worked, .door = DOOR_FORBIDDEN, .is_from_spec = true}, FINDING_NONE},
        {MODE_EDGE, 200, {&worked, .minds_slow = true}, FINDING_SLOW},
        {MODE_EDGE, 200, {&worked, .usual = SECOND, .minds_slow = true}, FINDING_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        StepResult result = {.last = {.response = &(Response){.status = rows[i].status},
                                      .status = rows[i].status,
                                      .duration = SECOND}};
        Judgement judgement =
            judge_answer(arena, &(Case){.mode = rows[i].mode}, &result, &rows[i].criteria);
        assert_string_equal(finding_name(judgement.finding), finding_name(rows[i].finding));
    }
}

RUN_TESTS(CASE(the_gravest_finding_that_applies_wins),
          CASE(the_criteria_can_excuse_an_answer_or_find_it_slow))
