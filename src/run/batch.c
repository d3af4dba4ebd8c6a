#include "run/batch.h"

#include <stdatomic.h>

#include "base/interrupt.h"
#include "base/lanes.h"

typedef struct {
    const Session *session;
    Campaign *campaign;
    BatchReport *report;
    const ScheduledRuns *runs;
    atomic_size_t next;
} Batch;

static void work(void *state, size_t lane) {
    (void)lane;
    Batch *batch = state;
    for (size_t i; (i = atomic_fetch_add(&batch->next, 1)) < batch->runs->count;) {
        const ScheduledRun *run = batch->runs->items[i];
        Arena *arena = arena_create();
        Error error = {.arena = arena};
        RunReport *report = batch_report_start_run(arena, batch->report, i, &run->entry);
        if (interrupt_count() > 0)
            run_report_fail(report, OUTCOME_ABORTED, NULL);
        else
            job_execute(batch->session, batch->campaign, &run->job, report, &error);
        run_report_finish(report);
        arena_destroy(arena);
    }
}

static BatchMetadata batch_metadata(const Session *session, const BatchRequest *request) {
    Arena *arena = session->arena;
    Shard shard = request->shard;
    Value *groups = value_array(arena);
    LIST_EACH (const char *const, text, &request->groups) {
        NameList group = names_split(arena, *text, ',');
        value_push(arena, groups, value_names(arena, &group));
    }
    return (BatchMetadata){
        .source = request->filter ? request->filter : "all",
        .shard = shard.count > 1 ? text_format(arena, "%zu/%zu", shard.index, shard.count) : NULL,
        .layers = session->options.instance.layers,
        .layer_groups = groups->count > 0 ? groups : NULL,
        .seed = value_unsigned(arena, session->options.seed)};
}

static void finish_fuzzing(const Batch *batch, const BatchRequest *request, Error *error) {
    if (interrupt_count() > 0)
        return;
    /* A name may well match only in the plans of another shard. */
    if (request->shard.count <= 1)
        campaign_check_names(batch->campaign, error);
    Arena *arena = batch->session->arena;
    NameList fixed = campaign_fixed_causes(arena, batch->campaign);
    LIST_EACH (const char *const, line, &fixed)
        reporter_note(batch_report_sink(batch->report), text_format(arena, "fixed: %s", *line));
    campaign_finish(batch->campaign, error);
}

const RunSummary *run_batch(Session *session, const BatchRequest *request, Error *error) {
    Arena *arena = session->arena;
    Schedule schedule = {0};
    Batch batch = {.session = session, .runs = &schedule.runs};
    if ((session->project || session_load(session, error)) &&
        schedule_batch(session, request, &schedule, error))
        batch.campaign = campaign_create(arena, &session->options.fuzz, schedule.runs.count,
                                         &session->connection, error);

    size_t lanes = request->parallel > 1 ? request->parallel : 1;
    BatchOptions *options = ARENA_NEW(arena, BatchOptions);
    *options = (BatchOptions){batch_metadata(session, request),
                              batch.campaign ? schedule.runs.count : 0, lanes > 1};
    batch.report = batch_report_create(arena, &session->options.output, options);
    session_emit_warnings(session, batch_report_sink(batch.report));
    if (batch.campaign) {
        LIST_EACH (const ScheduledRun *const, run, &schedule.skipped)
            batch_report_skip(batch.report, &(*run)->entry, &(*run)->duplicate_of->entry);
        lanes_run(lanes < schedule.runs.count ? lanes : schedule.runs.count, work, &batch);
        finish_fuzzing(&batch, request, error);
    }
    return batch_report_finish(batch.report,
                               error_failed(error) ? session_redact_error(session, error) : NULL);
}
