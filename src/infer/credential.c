/* Tells a credential that is missing or wrong from operations that are merely hard to reach. */
#include "infer/reach/explorer.h"

#define REFUSALS_TO_JUDGE 4

static const char *header_to_suggest(Arena *arena, const OpenApiOperation *declared) {
    LIST_EACH (const OpenApiRequirement, requirement, &declared->security) {
        LIST_EACH (const OpenApiScheme, scheme, requirement) {
            if (scheme->kind == SECURITY_API_KEY && scheme->location == PARAMETER_IN_HEADER)
                return text_format(arena, "%s: KEY",
                                   string_printable(arena, string_of(scheme->parameter)));
            if (scheme->kind == SECURITY_BASIC && declared->security.count == 1)
                return "Authorization: Basic BASE64";
        }
    }
    return "Authorization: Bearer TOKEN";
}

static void describe(const Explorer *explorer, Error *error) {
    bool is_given = explorer->options.has_credential;
    error_fail(error, "%s: %s got %s",
               is_given ? "the API refuses the credential"
                        : "the API wants a credential, and none was given",
               explorer->first_refuser->name, explorer->first_refusal);
    error_hint(error,
               is_given ? "check the value of -H; the form is '%s'" : "pass one with -H '%s'",
               header_to_suggest(explorer->arena, explorer->first_refuser->declared));
}

static bool spec_has_public_part(const Explorer *explorer) {
    bool any_private = false, any_public = false;
    LIST_EACH (const Operation *const, operation, &explorer->catalog->operations) {
        any_private |= (*operation)->declared->needs_credentials;
        any_public |= !(*operation)->declared->needs_credentials && (*operation)->chosen;
    }
    return any_private && any_public;
}

/* Without a credential, what is public is still worth fuzzing. A user who gave one wants more. */
static bool is_locked_out(const Explorer *explorer) {
    if (explorer->options.has_credential)
        return !explorer->is_accepted && explorer->unauthorized > explorer->successes;
    return explorer->unauthorized > 0 && explorer->successes == 0;
}

void credential_watch(Explorer *explorer, const Operation *operation, const Answer *answer) {
    bool is_given = explorer->options.has_credential;
    /* Some servers say 403 to a request that has no credential at all. */
    bool is_refusal = answer->status == 401 || (answer->status == 403 && !is_given &&
                                                operation->declared->needs_credentials &&
                                                operation != explorer->first_refuser);
    explorer->successes += answer->succeeded;
    explorer->is_accepted |= answer->succeeded && (operation->effect != EFFECT_READ ||
                                                   operation->declared->needs_credentials);
    if (is_refusal && explorer->unauthorized++ == 0) {
        explorer->first_refuser = operation;
        explorer->first_refusal = answer->excerpt;
    }
    if (explorer->has_warned || explorer->unauthorized < (is_given ? REFUSALS_TO_JUDGE : 1))
        return;
    if (!is_locked_out(explorer) || (!is_given && spec_has_public_part(explorer))) {
        Error warning = {.arena = explorer->arena};
        describe(explorer, &warning);
        reporter_emit(
            explorer->options.reporter,
            &(Event){.kind = EVENT_WARNING, .text = error_message(explorer->arena, &warning)});
        explorer->has_warned = true;
    } else if (explorer->unauthorized >= REFUSALS_TO_JUDGE) {
        describe(explorer, explorer->error);
    }
}

void credential_conclude(Explorer *explorer) {
    if (is_locked_out(explorer) && !error_failed(explorer->error))
        describe(explorer, explorer->error);
}
