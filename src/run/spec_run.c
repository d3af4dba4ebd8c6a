#include "run/spec_run.h"

#include "base/interrupt.h"
#include "flow/sweep.h"
#include "infer/login.h"
#include "infer/project/save.h"
#include "infer/sync/edits.h"
#include "ledger/resources.h"
#include "model/curl_line.h"
#include "run/clean.h"
#include "run/replay.h"
#include "run/spec_coverage.h"
#include "run/spec_entry.h"
#include "run/spec_flows.h"
#include "run/spec_plans.h"
#include "run/spec_session.h"
#include "run/spec_verdict.h"

#define DEFAULT_TIME (5 * MINUTE)
#define MOST_LANES 8

typedef struct {
    Arena *arena;
    Session *session;
    SpecRequest *request;
    Error *error;
    Duration started;

    SpecEntry entry;
    const Catalog *catalog;
    Campaign *campaign;
    RunReport *report;
    Setups setups;
    Reach reach;
    SpecPlans plans;
    SpecFlows flows;
    Reporter relay; /* for those two: it drops their events until the fuzzing starts */
    bool is_fuzzing;
    LIST(Fuzzer *) fuzzers;
    const char *doubt; /* why the run cannot pass, whatever its cases find; or NULL */

    const char *saved_directory; /* of the project, once it is written */
    NameList variables;          /* that it reads its credentials from */
} SpecRun;

static void choose_defaults(FuzzOptions *options) {
    options->ends_when_dry = options->time == 0 && options->requests == 0;
    if (options->ends_when_dry)
        options->time = DEFAULT_TIME;
    options->adds_lanes = options->jobs == 0;
    if (options->adds_lanes)
        options->jobs = MOST_LANES;
}

static bool prepare(SpecRun *run) {
    const char *directory = run->request->project_directory;
    if ((directory && !save_check_directory(directory, run->error)) ||
        !spec_enter(run->session, run->request, &run->entry, run->error))
        return false;
    run->catalog = run->entry.catalog;
    run->campaign = campaign_create(run->arena, &run->session->options.fuzz, 1,
                                    &run->session->connection, run->error);
    if (!run->campaign)
        return false;
    run->campaign->budget.started = run->started;
    run->campaign->budget.binds_plans = true;
    return true;
}

static void greet(const SpecRun *run, const Reporter *reporter) {
    const FuzzOptions *options = &run->session->options.fuzz;
    const char *lines[] = {
        text_format(run->arena, "fuzzing %s from %s", run->request->access.url, run->request->spec),
        run->request->selector.read_only ? "only reads are sent"
        : run->request->selector.is_disposable
            ? "the server is disposable, so writes may change or delete anything on it"
            : "use a test server: writes aim only at what this run creates, and are watched for "
              "harm",
        options->ends_when_dry
            ? "there is no budget, so it ends when new answers dry up, or after 5 minutes"
            : NULL};
    for (size_t i = 0; i < COUNT_OF(lines) && lines[i]; i++)
        reporter_note(reporter, lines[i]);
    LIST_EACH (const char *const, note, &run->entry.notes)
        reporter_note(reporter, *note);
}

static void relay(void *state, const Event *event) {
    const SpecRun *run = state;
    if (run->is_fuzzing)
        reporter_emit(run_report_sink(run->report), event);
}

/* Finding the flows may take half of a budget, and running them once a quarter more. */
static bool find_flows(SpecRun *run, const Reporter *reporter) {
    const FuzzOptions *options = &run->session->options.fuzz;
    const SpecRequest *request = run->request;
    ReachOptions limits = {
        .has_credential = access_has_credential(&request->access, run->catalog->spec),
        .credential_source = access_credential_source(run->arena, &request->access),
        .can_log_in = login_is_described(run->catalog),
        .given = run->entry.given,
        .precedents = run->entry.precedents,
        .requests = (options->requests + 1) / 2,
        .deadline = options->time > 0 ? run->started + options->time / 2 : 0,
        .reporter = reporter};
    Error problems = {.arena = run->arena};
    bool has_server = reach_run(&run->setups, run->catalog, &limits, &run->reach, &problems);
    /* The reads that are compared at the end. */
    budget_owe(&run->campaign->budget, (int)run->reach.watch->snapshots.count);
    /* A server that was there and has gone is no mistake of the user's. */
    if (!has_server && run->setups.requests > 0)
        run->doubt = error_message(run->arena, &problems);
    else
        error_append(run->error, &problems);
    if (!has_server || interrupt_count() > 0)
        return false;
    sweep(&run->setups.caller, &(SweepOptions){0});
    setups_forget(&run->setups);
    run->relay = (Reporter){.on_event = relay, .state = run};
    run->plans = (SpecPlans){.session = run->session,
                             .request = request,
                             .reach = &run->reach,
                             .caller = run->setups.caller,
                             .reporter = reporter,
                             .relay = &run->relay};
    spec_plans_run(&run->plans);
    const CoverageRecord *operations = coverage_record(run->arena, &run->reach);
    if (!run->reach.is_locked_out)
        coverage_tell(run->arena, operations, run->setups.requests, reporter);
    run->doubt = verdict_on_reach(run->arena, &run->reach, operations, 0, request->access.url);
    if (run->doubt)
        return false;
    run->flows = (SpecFlows){.session = run->session,
                             .reach = &run->reach,
                             .campaign = run->campaign,
                             .caller = run->setups.caller,
                             .reporter = reporter,
                             .relay = &run->relay};

    return spec_flows_run(&run->flows, run->setups.error_rules, request->project_directory != NULL,
                          run->error);
}

static void announce(const SpecRun *run, const Reporter *reporter) {
    RunMetadata metadata = {.title = string_trim(run->catalog->spec->title),
                            .environment = ACCESS_ENVIRONMENT,
                            .oas_validation = oas_mode_name(OAS_MODE_AUTO),
                            .seed = value_unsigned(run->arena, run->session->options.seed)};
    reporter_emit(reporter, &(Event){.kind = EVENT_RUN_STARTED, .metadata = &metadata});
}

/* A replay needs the project, so the archive gets one, which no edit of the user's then changes. */
static void write_project(SpecRun *run, FuzzHost *host) {
    Arena *arena = run->arena;
    const char *archive = run_report_directory(run->report);
    const char *directories[] = {archive ? path_join(arena, archive, REPLAY_PROJECT) : NULL,
                                 run->request->project_directory};
    InferredProject project = {.blueprint = &run->flows.blueprint,
                               .lifecycles = &run->flows.lifecycles,
                               .access = &run->request->access,
                               .secrets = session_secrets(run->session),
                               .spec_text = run->entry.spec_text};
    for (size_t i = 0; i < COUNT_OF(directories); i++) {
        run->variables = directories[i] ? run->entry.variables : run->variables;
        /* A replay sends only the plans, so the archive's copy has no use for these. */
        if (directories[i] == run->request->project_directory) {
            project.excluded = run->request->selector.exclude;
            project.is_read_only = run->request->selector.read_only;
        }
        if (directories[i] && save_project(&project, directories[i], &run->variables, run->error))
            run->saved_directory = directories[i];
    }
    if (text_equal(run->saved_directory, run->request->project_directory) && run->saved_directory)
        edits_record(arena, run->saved_directory, run->error);
    host->replay_directory = archive ? path_join(arena, archive, REPLAY_DIRECTORY) : NULL;
    host->replay_arguments = replay_flags(arena, run->session, true);
    if (run->request->access.flags.auth_command &&
        !names_contain(&host->replay_arguments, "--auth-command"))
        arguments_add(arena, &host->replay_arguments, "--auth-command", "COMMAND");
}

static void clean_up(const FlowRuns *flows) {
    for (size_t i = flows->count; i-- > 0;)
        plan_run_cleanup(flows->items[i].run);
}

/* The error of the first plan that ended so; or NULL. */
static const char *plan_error(const SpecRun *run, Outcome outcome) {
    const FlowRuns *lists[] = {&run->flows.runs, &run->plans.runs};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        LIST_EACH (const FlowRun, flow, lists[i])
            if (flow->run->outcome == outcome)
                return flow->run->error;
    return NULL;
}

/* The first that applies of the reasons not to pass although nothing failed; or NULL. */
static const char *find_doubt(const SpecRun *run, const CoverageRecord *operations) {
    const char *lockout = run->reach.watch->lockout;
    const char *doubts[] = {
        run->doubt,
        plan_error(run, OUTCOME_ERROR),
        lockout && !run->catalog->is_disposable
            ? text_format(run->arena,
                          "the credential stopped working: %s; give one that lasts the whole run",
                          lockout)
            : NULL,
        verdict_on_reach(run->arena, &run->reach, operations, run->request->min_reached,
                         run->request->access.url),
        plan_error(run, OUTCOME_INCONCLUSIVE),
        run->fuzzers.count > 0 ? NULL
        : run->flows.is_over_budget
            ? "no case was tested: the budget ended first; raise --fuzz-time or --fuzz-requests"
            : "no case was tested: no flow worked a second time"};
    for (size_t i = 0; i < COUNT_OF(doubts); i++)
        if (doubts[i])
            return doubts[i];
    return NULL;
}

static ResultRecord judge(SpecRun *run, const CoverageRecord *operations) {
    Arena *arena = run->arena;
    const char *doubt = find_doubt(run, operations);
    const char *failures =
        fuzzer_failures(arena, (const Fuzzer *const *)run->fuzzers.items, run->fuzzers.count);
    bool is_cut_short = interrupt_count() > 0 || error_failed(run->error) || run->doubt;
    const char *lost =
        is_cut_short ? NULL : verdict_on_baseline(arena, &run->reach, run->campaign, !doubt);
    const char *faults[] = {run->plans.failure, failures, lost};
    NameList found = {0};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (faults[i] && *faults[i])
            LIST_PUSH(arena, &found, faults[i]);
    Outcome outcome = interrupt_count() > 0      ? OUTCOME_ABORTED
                      : found.count > 0          ? OUTCOME_FAILED
                      : error_failed(run->error) ? OUTCOME_ERROR
                      : doubt                    ? OUTCOME_INCONCLUSIVE
                                                 : OUTCOME_PASSED;
    const char *reasons[OUTCOME_COUNT] = {[OUTCOME_ABORTED] = "interrupted",
                                          [OUTCOME_FAILED] = names_join(arena, &found, "; "),
                                          [OUTCOME_ERROR] =
                                              session_redact_error(run->session, run->error),
                                          [OUTCOME_INCONCLUSIVE] = doubt};
    /* With nothing fuzzed, a log that keeps only stderr should still say why. */
    if (outcome == OUTCOME_INCONCLUSIVE && run->doubt)
        error_fail(run->error, "%s",
                   redact_text(arena, run->session->options.output.redactor, doubt));
    return (ResultRecord){.outcome = outcome_name(outcome),
                          .error = reasons[outcome],
                          .duration_ms = (clock_monotonic() - run->started) / MILLISECOND};
}

static const RunEnding *conclude(SpecRun *run) {
    Arena *arena = run->arena;
    RunEnding *ending = ARENA_NEW(arena, RunEnding);
    if (run->setups.requests > 0)
        verdict_on_server(arena, &run->reach, run->setups.caller.ledger, ending);
    ending->operations = coverage_record(arena, &run->reach);
    ending->result = judge(run, ending->operations);
    ending->seed_used = run->fuzzers.count > 0;
    ending->counts_cases = true;
    if (run->fuzzers.count > 0)
        ending->cases_tested = (int64_t)fuzzer_cases_tested(run->fuzzers.items[0]);
    fuzzer_finish(run->fuzzers.items, run->fuzzers.count, ending);
    ending->fixed_causes = campaign_fixed_causes(arena, run->campaign);
    return ending;
}

static bool recover(void *state, Client *client) {
    const SpecRun *run = state;
    return watch_recover(run->reach.watch, run->catalog, client);
}

static void add_fuzzer(SpecRun *run, const FlowRun *flow, const FuzzHost *host) {
    FuzzHost *own = arena_duplicate(run->arena, host, sizeof *host);
    own->plan_name = flow->name;
    own->targets = &flow->targets;
    own->assumed = flow->assumed;
    own->refused_targets = flow->is_refused;
    Fuzzer *fuzzer = fuzzer_create(run->campaign, flow->run, own, run->error);
    if (fuzzer)
        LIST_PUSH(run->arena, &run->fuzzers, fuzzer);
}

static void fuzz(SpecRun *run) {
    FuzzHost host = {.is_from_spec = true, .one_of_many = true, .recover = recover, .state = run};
    spec_flows_report(&run->flows);
    run->is_fuzzing = true;
    write_project(run, &host);
    LIST_EACH (const FlowRun, flow, &run->flows.runs)
        add_fuzzer(run, flow, &host);
    if (run->request->project)
        host.replay_arguments = spec_plans_replay_flags(&run->plans, &host.replay_arguments);
    LIST_EACH (const FlowRun, plan, &run->plans.runs)
        if (plan->targets.count > 0)
            add_fuzzer(run, plan, &host);
    ledger_end_search(run->setups.caller.ledger);
    if (!error_failed(run->error) && campaign_check_names(run->campaign, run->error))
        fuzzer_send(run->fuzzers.items, run->fuzzers.count);
}

static void warn_of_spec(SpecRun *run, const Reporter *reporter) {
    Error flaws = {.arena = run->arena};
    session_emit_warnings(run->session, reporter);
    openapi_warnings(run->catalog->spec, &flaws);
    emit_spec_flaws(reporter, &flaws);
}

static void warn_of_overrun(const SpecRun *run, const Reporter *reporter) {
    Duration length = run->campaign->budget.length,
             over = clock_monotonic() - run->started - length;
    if (length > 0 && over >= SECOND)
        reporter_emit(reporter,
                      &(Event){.kind = EVENT_WARNING,
                               .section = SECTION_FUZZ,
                               .text = text_format(run->arena, "cleanup ran %s past the time limit",
                                                   duration_format(run->arena, over))});
}

static void execute(SpecRun *run) {
    const Reporter *reporter = run_report_sink(run->report);
    Ledger *ledger = ledger_create(run->arena, run->catalog->is_disposable);
    greet(run, reporter);
    warn_of_spec(run, reporter);
    announce(run, reporter);
    ledger_keep_journal(ledger, run_report_directory(run->report),
                        clean_heading_of_spec(run->arena, run->session, &run->request->access));
    run->setups =
        (Setups){.arena = run->arena, .caller = spec_session_caller(run->session, ledger)};
    bool has_flows = find_flows(run, reporter);
    if (has_flows)
        fuzz(run);
    run->campaign->budget.is_closing = true;
    clean_up(&run->flows.runs);
    clean_up(&run->plans.runs);
    sweep(&run->setups.caller, &(SweepOptions){0});
    if (run->catalog->is_disposable && !error_failed(run->error) && !run->reach.is_locked_out) {
        /* Deletes that hang say nothing of the operations that are still to come. */
        run->campaign->budget.stalls = 0;
        reach_run_last(&run->reach);
        sweep(&run->setups.caller, &(SweepOptions){0});
    }
    if (ledger_journal_failure(ledger))
        reporter_warn(reporter, ledger_journal_failure(ledger));
    warn_of_overrun(run, reporter);
    reporter_emit(reporter, &(Event){.kind = EVENT_RUN_FINISHED, .ending = conclude(run)});
    if (has_flows)
        campaign_finish(run->campaign, run->error);
}

static const char *advise(const SpecRun *run, const RunSummary *summary) {
    Buffer out = {.arena = run->arena};
    if (!run->saved_directory || summary->outcome == OUTCOME_ABORTED)
        return NULL;
    if (run->variables.count > 0 &&
        (summary->outcome == OUTCOME_FAILED || run->request->project_directory))
        buffer_format(&out, "To resend or replay, export what you gave as %s.\n",
                      names_join(run->arena, &run->variables, " and "));
    if (summary->outcome == OUTCOME_FAILED) {
        buffer_add_text(&out, "Next: fix the first cause above, and run its replay line to check.");
    } else if (run->request->project_directory) {
        buffer_add_text(&out,
                        "Next: edit the saved flows, and run them with: aat run batch --manifest");
        shell_add_word(&out, string_of(run->saved_directory));
    } else if (coverage_record(run->arena, &run->reach)->unreached.count > 0) {
        buffer_add_text(&out, "Next: add --save-project DIR, and mend the flows under DIR/drafts "
                              "to reach the rest.");
    } else {
        buffer_add_text(&out, "Next: add --save-project DIR to keep these flows as tests.");
    }
    return buffer_text(&out);
}

SpecOutcome run_spec(Session *session, const SpecRequest *request, Error *error) {
    SpecRun *run = ARENA_NEW(session->arena, SpecRun);
    *run = (SpecRun){session->arena, session,
                     arena_duplicate(session->arena, request, sizeof *request), error,
                     clock_monotonic()};
    access_add_secrets(&request->access, request->spec, session_secrets(session));
    choose_defaults(&session->options.fuzz);
    bool is_ready = prepare(run);
    session->options.output.hide_steps = true;
    run->report = run_report_create(run->arena, &session->options.output,
                                    access_spec_title(run->arena, request->spec));
    if (is_ready)
        execute(run);
    else
        run_report_fail(run->report, OUTCOME_ERROR, session_redact_error(session, error));
    client_destroy(run->setups.caller.client);
    const RunSummary *summary = run_report_finish(run->report);
    return (SpecOutcome){summary, advise(run, summary)};
}
