#include "unit.h"

#include "fuzz/verdict.h"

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
    return verdict_judge(arena, &(Case){.mode = mode}, &result, &(Attempt){0},
                         &(StatusPatterns){&accept, 1, 1})
        .finding;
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

RUN_TESTS(CASE(the_gravest_finding_that_applies_wins))
