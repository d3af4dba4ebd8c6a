/* Tells a credential that is missing or wrong from operations that are merely hard to reach. */
#include "infer/scout.h"

#define REFUSALS_TO_JUDGE 4

static const char *header_to_suggest(Arena *arena, const OpenApiOperation *operation) {
    LIST_EACH (const OpenApiRequirement, requirement, &operation->security) {
        LIST_EACH (const OpenApiScheme, scheme, requirement) {
            if (scheme->kind == SECURITY_API_KEY && scheme->location == PARAMETER_IN_HEADER)
                return text_format(arena, "%s: KEY",
                                   string_printable(arena, string_of(scheme->parameter)));
            if (scheme->kind == SECURITY_BASIC && operation->security.count == 1)
                return "Authorization: Basic BASE64";
        }
    }
    return "Authorization: Bearer TOKEN";
}

static void describe(const Scout *scout, Error *error) {
    bool is_given = scout->options.has_credential;
    error_fail(error, "%s: %s got %s",
               is_given ? "the API refuses the credential"
                        : "the API wants a credential, and none was given",
               scout->first_refuser->name, scout->first_refusal);
    error_hint(error,
               is_given ? "check the value of -H; the form is '%s'" : "pass one with -H '%s'",
               header_to_suggest(scout->arena, scout->first_refuser->operation));
}

static bool spec_has_public_part(const Scout *scout) {
    bool any_private = false, any_public = false;
    LIST_EACH (const Endpoint *const, endpoint, &scout->catalog->endpoints) {
        any_private |= (*endpoint)->operation->needs_credentials;
        any_public |= !(*endpoint)->operation->needs_credentials && (*endpoint)->chosen;
    }
    return any_private && any_public;
}

/* Without a credential, what is public is still worth fuzzing. A user who gave one wants more. */
static bool is_locked_out(const Scout *scout) {
    if (scout->options.has_credential)
        return !scout->is_accepted && scout->unauthorized > scout->successes;
    return scout->unauthorized > 0 && scout->successes == 0;
}

void credential_watch(Scout *scout, const Endpoint *endpoint, const Answer *answer) {
    bool is_given = scout->options.has_credential;
    /* Some servers say 403 to a request that has no credential at all. */
    bool is_refusal = answer->status == 401 ||
                      (answer->status == 403 && !is_given &&
                       endpoint->operation->needs_credentials && endpoint != scout->first_refuser);
    scout->successes += answer->succeeded;
    scout->is_accepted |= answer->succeeded && (endpoint->effect != EFFECT_READ ||
                                                endpoint->operation->needs_credentials);
    if (is_refusal && scout->unauthorized++ == 0) {
        scout->first_refuser = endpoint;
        scout->first_refusal = answer->excerpt;
    }
    if (scout->has_warned || scout->unauthorized < (is_given ? REFUSALS_TO_JUDGE : 1))
        return;
    if (!is_locked_out(scout) || (!is_given && spec_has_public_part(scout))) {
        Error warning = {.arena = scout->arena};
        describe(scout, &warning);
        reporter_emit(
            scout->options.reporter,
            &(Event){.kind = EVENT_WARNING, .text = error_message(scout->arena, &warning)});
        scout->has_warned = true;
    } else if (scout->unauthorized >= REFUSALS_TO_JUDGE) {
        describe(scout, scout->error);
    }
}

void credential_conclude(Scout *scout) {
    if (is_locked_out(scout) && !error_failed(scout->error))
        describe(scout, scout->error);
}
