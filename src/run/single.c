#include "run/single.h"

#include "project/plan/files.h"
#include "run/execute.h"

/* Completes `job`, and returns its campaign; NULL if the project or the plan cannot be found. */
static Campaign *prepare(Session *session, const char *plan, PlanJob *job, Error *error) {
    Arena *arena = session->arena;
    *job = (PlanJob){.name = path_without_extension(arena, path_base(plan)),
                     .layers = session->options.instance.layers,
                     .seed = session->options.seed};
    if (!session->project && !session_load(session, error))
        return NULL;
    job->path = plan_file_find(arena, &session->project->manifest.plans, plan, error);
    if (!job->path)
        return NULL;
    job->name = path_without_extension(arena, path_base(job->path));
    return campaign_create(arena, &session->options.fuzz, 1, &session->connection, error);
}

const RunSummary *run_single(Session *session, const char *plan, Error *error) {
    PlanJob job;
    Campaign *campaign = prepare(session, plan, &job, error);
    RunReport *report = run_report_create(session->arena, &session->options.output, job.name);
    session_emit_warnings(session, run_report_sink(report));
    if (!campaign)
        run_report_fail(report, OUTCOME_ERROR, session_redact_error(session, error));
    else if (job_execute(session, campaign, &job, report, error))
        campaign_finish(campaign, error);
    return run_report_finish(report);
}

bool run_list_cases(Session *session, const char *plan, CaseListing *listing, Error *error) {
    Arena *arena = session->arena;
    PlanJob job;
    Campaign *campaign = prepare(session, plan, &job, error);
    const PlanInstance *instance =
        campaign ? job_instantiate(arena, session, &job, NULL, error) : NULL;
    if (!instance)
        return false;
    Flow *flow = flow_create(arena, instance, &session->connection, ledger_create(arena, false),
                             job.seed, NULL);
    Fuzzer *fuzzer = fuzzer_create(campaign, plan_run_create(arena, flow, NULL),
                                   ARENA_NEW(arena, FuzzHost), error);
    if (fuzzer)
        *listing = fuzzer_list(fuzzer);
    return fuzzer != NULL;
}
