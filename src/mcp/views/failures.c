/* What went wrong in a run, and what to try. */
#include "mcp/views/shared.h"
#include "model/finding.h"
#include "report/formats/writers.h"

static const char *const finding_advice[FINDING_COUNT] = {
    [FINDING_SERVER_ERROR] =
        "The API failed on this input instead of refusing it: a fault of the "
        "API's. Pin the case in the step's `fuzz:` block to keep it as a test.",
    [FINDING_NO_RESPONSE] =
        "The API hung or dropped the connection. Check that it is still up, and "
        "read its log for this request.",
    [FINDING_SCHEMA_VIOLATION] = "The response breaks the OpenAPI document. Either may be wrong: "
                                 "compare them with get_oas_operation.",
    [FINDING_ACCEPTED_INVALID] =
        "The API took a value that the graph or the document forbids. "
        "Either it lacks a check, or the declared constraint is too tight.",
    [FINDING_REJECTED_VALID] = "The API refused a value that is declared valid. If the refusal is "
                               "right, tighten the input's constraints or list the status under "
                               "`accept`.",
    [FINDING_UNDOCUMENTED_STATUS] = "The OpenAPI document does not list this status.",
    [FINDING_THROTTLED] = "The case was not judged. Set `settings.minRequestInterval` in the "
                          "environment, or give the step a `retry` block.",
    [FINDING_NOT_SENT] = "The case was not judged, since its request or its setup failed first.",
    [FINDING_LATER_ERROR] = "The API took the value, and a later step then failed on it.",
    [FINDING_AUTH_BYPASS] = "The call succeeded without a valid credential.",
    [FINDING_OTHER_USER] = "Another user's credential reached this user's resource.",
    [FINDING_REFUSED_BUT_CHANGED] = "The API refused the request, yet the resource changed.",
    [FINDING_VALUE_CHANGED] = "What was read back is not what the API accepted.",
    [FINDING_RACE] = "Requests sent at once did what the same requests in a row cannot.",
    [FINDING_ALIVE_AFTER_DELETE] = "The resource still answers after it was deleted.",
    [FINDING_SLOW] = "The input makes the operation far slower than usual.",
    [FINDING_LOGGED_CRASH] = "The answer looked sound, but the server's log shows a crash.",
};

static const char *step_advice(const StepRecord *step) {
    int status = step_status(step);
    if (!step->request)
        return "No request could be built. See where its inputs come from with inspect_archive.";
    if (status == 0)
        return "Nothing answered. Check that the API is up at the environment's base URL.";
    if (step->expect_failure)
        return "The step expected another refusal. Compare its `expectFailure` with the response.";
    if (status == 401 || status == 403)
        return "The credential was refused. Check the environment's `auth` for this node.";
    if (status == 404)
        return "Check the template's path, and that the IDs in it come from the right step.";
    if (status == 409)
        return "The resource is in the wrong state. A step may be missing: see trace_workflow.";
    if (status == 429)
        return "Give the step a `retry` block, or set `settings.minRequestInterval`.";
    if (status >= 500)
        return "The API itself failed. Run the plan again to see whether it repeats.";
    if (status >= 400)
        return "The API refused the request. Compare its values with describe_node.";
    return "The call went through, but its answer was not what the plan or the template expects. "
           "Compare their paths with get_sample_response.";
}

bool view_failure(McpCall *call) {
    const Archive *archive = find_archive(call, "run_id");
    const Digest *digest = archive ? read_digest(call, archive) : NULL;
    OutputFile report = {.buffer.arena = call->arena};
    if (!digest || !markdown_write(call->arena, &report, digest, &call->error))
        return false;
    call_add_prose(call, buffer_text(&report.buffer));
    if (digest->causes.count == 0)
        return call_say(call, "No step of %s failed, and fuzzing found nothing.",
                        call_code(call, archive->name));

    NameList advice = {0};
    LIST_EACH (DigestCause *const, entry, &digest->causes) {
        const DigestCause *cause = *entry;
        const char *text = finding_advice[finding_find(string_of(cause->finding))];
        names_add_unique(call->arena, &advice,
                         text_format(call->arena, "- %s in %s: %s", cause->finding,
                                     call_code(call, cause->operation),
                                     text ? text : step_advice(cause->example)));
    }
    return call_say(call, "### Things to try\n\n%s", names_join(call->arena, &advice, "\n"));
}
