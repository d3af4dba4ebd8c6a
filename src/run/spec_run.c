#include "run/spec_run.h"

#include "base/interrupt.h"
#include "infer/project/save.h"
#include "model/curl_line.h"
#include "openapi/remote.h"
#include "run/spec_coverage.h"
#include "run/spec_flows.h"
#include "wire/address.h"

typedef struct {
    Arena *arena;
    Session *session;
    const SpecRequest *request;
    Error *error;
    Duration started;

    String spec_text;
    const Catalog *catalog;
    Campaign *campaign;
    RunReport *report;
    Setups setups;
    Reach reach;
    SpecFlows flows;
    Value *operations;

    const char *saved_directory; /* of the project, once it is written */
    NameList variables;          /* that it reads its credentials from */
} SpecRun;

/* The headers go along only if the spec is on the API's own server. */
static bool fetch_spec(SpecRun *run, const Address *spec, const Address *api) {
    String url = string_of(run->request->spec);
    size_t path = string_find_byte(url, '/', string_find(url, STRING("://"), 0) + 3);
    Request request = {.method = "GET",
                       .base_url = string_slice(url, 0, path),
                       .target = string_slice(url, path, NOT_FOUND)};
    bool is_own = address_equal(spec, api);
    if (is_own)
        request.headers = run->request->access.headers;
    Client *client = client_create(&(ClientSettings){.timeout = run->session->options.timeout,
                                                     .max_response_bytes = OPENAPI_SIZE_LIMIT,
                                                     .stays_in_origin = is_own});
    Exchange exchange = client_send(run->arena, client, &request, &(SendOptions){0});
    /* A spec is mostly public, so a wrong credential is better named by the API's operations. */
    if (exchange.response && exchange.response->status == 401 && request.headers.count > 0) {
        request.headers = (Headers){0};
        exchange = client_send(run->arena, client, &request, &(SendOptions){0});
    }
    client_destroy(client);
    const char *shown = string_printable(run->arena, url);
    if (!exchange.response)
        return error_fail(run->error, "cannot fetch %s: %s", shown, exchange.reason);
    if (exchange.response->status != 200)
        return error_fail(run->error, "cannot fetch %s: status %d", shown,
                          exchange.response->status);
    run->spec_text = exchange.response->body;
    return true;
}

static const OpenApi *load_spec(SpecRun *run) {
    const SpecRequest *request = run->request;
    Address api, spec;
    if (!address_parse(string_of(request->access.url), &api, NO_LOCATION, NULL) ||
        api.protocol != PROTOCOL_HTTP) {
        error_fail(run->error, "--url %s is not an http:// or https:// URL",
                   text_quote(run->arena, request->access.url));
        return NULL;
    }
    bool is_url = address_parse(string_of(request->spec), &spec, NO_LOCATION, NULL) &&
                  spec.protocol == PROTOCOL_HTTP;
    if (is_url ? !fetch_spec(run, &spec, &api)
               : !file_read(run->arena, request->spec, OPENAPI_SIZE_LIMIT, &run->spec_text,
                            run->error))
        return NULL;
    return openapi_parse(run->arena, request->spec, run->spec_text,
                         run->session->options.allow_remote_refs ? remote_fetcher() : NULL,
                         run->error);
}

static bool connect_session(SpecRun *run) {
    Session *session = run->session;
    const Access *access = &run->request->access;
    const OpenApi *spec = run->catalog->spec;
    Project *project = project_create(
        run->arena, &(Manifest){.directory = ".", .archives = session->options.paths.archives});
    project->graph = ARENA_NEW(run->arena, Graph);
    project->environment = environment_decode(
        run->arena, access_environment(run->arena, access, spec, NULL), ".", run->error);
    if (!project->environment || !session_use(session, project, run->error))
        return false;
    session->connection.client.stays_in_origin = true;
    const Headers *lists[] = {&access->headers, &access->other_headers};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        LIST_EACH (const Header, header, lists[i]) {
            size_t space = string_find_last_byte(header->value, ' ');
            if (!header_is_credential(run->arena, spec, header->name))
                continue;
            redactor_add_header(session->options.output.redactor, header->name);
            redactor_add_secret(session->options.output.redactor,
                                string_slice(header->value, space + 1, NOT_FOUND));
        }
    }
    return true;
}

static bool prepare(SpecRun *run) {
    const char *directory = run->request->project_directory;
    const OpenApi *spec =
        !directory || save_check_directory(directory, run->error) ? load_spec(run) : NULL;
    Error problems = {.arena = run->arena};
    run->catalog =
        spec ? catalog_create(run->arena, spec, &run->request->selector, &problems) : NULL;
    if (!run->catalog) {
        error_append(run->error, &problems);
        return false;
    }
    LIST_EACH (const Problem, warning, &problems.problems)
        LIST_PUSH(run->arena, &run->session->warnings, warning->message);
    run->campaign = campaign_create(run->arena, &run->session->options.fuzz, 1, run->error);
    return run->campaign && connect_session(run);
}

static void greet(const SpecRun *run, const Reporter *reporter) {
    const FuzzOptions *options = &run->session->options.fuzz;
    const char *lines[] = {
        text_format(run->arena, "fuzzing %s from %s", run->request->access.url, run->request->spec),
        run->request->selector.read_only
            ? "only reads are sent"
            : "use a test server: writes aim only at what this run creates, but that is a best "
              "effort from the spec",
        options->time > 0 || options->requests > 0 ? NULL
                                                   : "there is no budget, so every case is sent; "
                                                     "--fuzz-time 2m takes the likeliest first"};
    for (size_t i = 0; i < COUNT_OF(lines) && lines[i]; i++)
        reporter_emit(reporter, &(Event){.kind = EVENT_NOTE, .text = lines[i]});
}

/* Finding the flows may take half of a budget, and running them once a quarter more. */
static bool find_flows(SpecRun *run, const Reporter *reporter) {
    const FuzzOptions *options = &run->session->options.fuzz;
    Environment *environment = run->session->project->environment;
    ReachOptions limits = {.has_credential = environment->auth != NULL,
                           .requests = (options->requests + 1) / 2,
                           .deadline = options->time > 0 ? run->started + options->time / 2 : 0,
                           .reporter = reporter};
    bool explored = reach_run(&run->setups, run->catalog, &limits, &run->reach, run->error);
    campaign_charge(run->campaign, run->setups.requests);
    run->operations = coverage_record(run->arena, &run->reach);
    if (!explored || interrupt_count() > 0)
        return false;
    coverage_tell(run->arena, run->operations, run->setups.requests, reporter);
    if (!coverage_check(&run->reach, run->operations, run->request->access.url, run->error))
        return false;
    run->flows =
        (SpecFlows){run->session, &run->reach, run->campaign, run->setups.client, reporter};
    bool must_run_all = options->time == 0 || run->request->project_directory;
    return spec_flows_run(&run->flows, run->setups.error_rules,
                          must_run_all ? 0 : run->started + options->time / 4 * 3, run->error);
}

static void announce(const SpecRun *run, const Reporter *reporter) {
    Value *metadata = value_object(run->arena);
    value_add_text(run->arena, metadata, "environment", ACCESS_ENVIRONMENT);
    value_add_text(run->arena, metadata, "oasValidation", oas_mode_name(OAS_MODE_AUTO));
    value_add(run->arena, metadata, "seed", value_unsigned(run->arena, run->session->options.seed));
    reporter_emit(reporter, &(Event){.kind = EVENT_RUN_STARTED, .data = metadata});
}

/* A replay needs the project, so the archive gets one if the user has not asked for it. */
static void write_project(SpecRun *run, FuzzHost *host) {
    const char *archive = run_report_directory(run->report);
    const char *directory = run->request->project_directory;
    if (!directory && archive)
        directory = path_join(run->arena, archive, "project");
    InferredProject project = {&run->flows.blueprint, &run->flows.lifecycles, &run->request->access,
                               run->spec_text};
    if (!directory || !save_project(&project, directory, &run->variables, run->error))
        return;
    run->saved_directory = directory;
    host->replay_directory = archive ? path_join(run->arena, archive, "replay") : NULL;
    LIST_PUSH(run->arena, &host->replay_arguments, "--manifest");
    LIST_PUSH(run->arena, &host->replay_arguments, directory);
}

/* An abort outweighs a failure, and that an error, as within one plan. */
static Outcome worse(Outcome a, Outcome b) {
    static const Outcome order[] = {OUTCOME_ABORTED, OUTCOME_FAILED, OUTCOME_ERROR};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (a == order[i] || b == order[i])
            return order[i];
    return OUTCOME_PASSED;
}

static Value *clean_up(SpecRun *run, const Fuzzers *fuzzers) {
    Arena *arena = run->arena;
    Value *record = value_object(arena), *result = value_object(arena);
    Value *leftovers = value_array(arena);
    Outcome outcome = interrupt_count() > 0      ? OUTCOME_ABORTED
                      : error_failed(run->error) ? OUTCOME_ERROR
                                                 : OUTCOME_PASSED;
    const char *reason = session_redact_error(run->session, run->error);
    for (size_t i = run->flows.runs.count; i-- > 0;) {
        PlanRun *plan = run->flows.runs.items[i];
        if (!plan)
            continue;
        plan_run_cleanup(plan);
        reason = worse(outcome, plan->outcome) != outcome ? plan->error : reason;
        outcome = worse(outcome, plan->outcome);
        const Value *lines = flow_leftovers(arena, plan->flow);
        VALUE_EACH_ITEM (line, lines)
            value_push(arena, leftovers, line);
    }
    leftovers = coverage_leftovers(arena, &run->reach, leftovers);
    value_add_text(arena, result, "outcome", outcome_name(outcome));
    value_add_text(
        arena, result, "error",
        outcome == OUTCOME_FAILED
            ? fuzzer_failures(arena, (const Fuzzer *const *)fuzzers->items, fuzzers->count)
            : reason);
    value_add_integer(arena, result, "durationMs",
                      (clock_monotonic() - run->started) / MILLISECOND);
    value_add(arena, record, "result", result);
    value_add_flag(arena, record, "seedUsed", fuzzers->count > 0);
    value_add(arena, record, "leftovers", leftovers->count > 0 ? leftovers : NULL);
    value_add(arena, record, "operations", run->operations);
    return record;
}

/* The caller shows the error, so a summary would only repeat it. JSON has the operations too. */
static bool has_only_an_error_to_tell(const SpecRun *run) {
    return error_failed(run->error) && run->flows.runs.count == 0 &&
           run->session->options.output.mode != OUTPUT_JSON &&
           coverage_leftovers(run->arena, &run->reach, value_array(run->arena))->count == 0;
}

static void execute(SpecRun *run) {
    const Reporter *reporter = run_report_sink(run->report);
    greet(run, reporter);
    session_emit_warnings(run->session, reporter);
    run->setups =
        (Setups){run->arena, &run->session->connection, run->session->project->environment,
                 client_create(&run->session->connection.client)};
    bool has_flows = find_flows(run, reporter);
    if (!has_flows && has_only_an_error_to_tell(run)) {
        run_report_fail(run->report, OUTCOME_ERROR, session_redact_error(run->session, run->error));
        return;
    }
    announce(run, reporter);
    Fuzzers fuzzers = {0};
    if (has_flows) {
        FuzzHost host = {.one_of_many = true};
        spec_flows_report(&run->flows);
        write_project(run, &host);
        fuzzers = spec_flows_fuzzers(&run->flows, &host, run->error);
    }
    if (has_flows && !error_failed(run->error) && campaign_check_names(run->campaign, run->error))
        fuzzer_send(fuzzers.items, fuzzers.count);
    Value *record = clean_up(run, &fuzzers);
    fuzzer_finish(fuzzers.items, fuzzers.count, record);
    NameList fixed = campaign_fixed_causes(run->arena, run->campaign);
    value_add(run->arena, record, "fixedCauses",
              fixed.count > 0 ? value_names(run->arena, &fixed) : NULL);
    reporter_emit(reporter, &(Event){.kind = EVENT_RUN_FINISHED, .data = record});
    if (has_flows)
        campaign_finish(run->campaign, run->error);
}

static const char *advise(const SpecRun *run, const RunSummary *summary) {
    Buffer out = {.arena = run->arena};
    if (!run->saved_directory || summary->outcome == OUTCOME_ABORTED)
        return NULL;
    if (run->variables.count > 0 &&
        (summary->outcome == OUTCOME_FAILED || run->request->project_directory))
        buffer_format(&out, "To resend or replay, export the header's value as %s.\n",
                      names_join(run->arena, &run->variables, " and "));
    if (summary->outcome == OUTCOME_FAILED) {
        buffer_add_text(&out, "Next: fix the first cause above, and run its replay line to check.");
    } else if (run->request->project_directory) {
        buffer_add_text(&out,
                        "Next: edit the saved flows, and run them with: aat run batch --manifest");
        shell_add_word(&out, string_of(run->saved_directory));
    } else if (value_count(value_get(run->operations, "unreached")) > 0) {
        buffer_add_text(&out, "Next: add --save-project DIR, and mend the flows under DIR/drafts "
                              "to reach the rest.");
    } else {
        buffer_add_text(&out, "Next: add --save-project DIR to keep these flows as tests.");
    }
    return buffer_text(&out);
}

SpecOutcome run_spec(Session *session, const SpecRequest *request, Error *error) {
    SpecRun *run = ARENA_NEW(session->arena, SpecRun);
    *run = (SpecRun){session->arena, session, request, error, clock_monotonic()};
    bool is_ready = prepare(run);
    session->options.output.hide_steps = true;
    run->report = run_report_create(run->arena, &session->options.output,
                                    path_without_extension(run->arena, path_base(request->spec)));
    if (is_ready)
        execute(run);
    else
        run_report_fail(run->report, OUTCOME_ERROR, session_redact_error(session, error));
    client_destroy(run->setups.client);
    const RunSummary *summary = run_report_finish(run->report);
    return (SpecOutcome){summary, advise(run, summary)};
}
