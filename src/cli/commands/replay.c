#include "run/replay.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/interrupt.h"
#include "cli/options/access_options.h"
#include "cli/options/run_options.h"
#include "names/credential_names.h"
#include "report/archive/reader.h"

typedef struct {
    RunFlags flags;
    NameList headers;
    const char *url, *save_directory;
    bool saves;
} ReplayCommand;

static const Option options[] = {
    {"save", OPTION_FLAG, offsetof(ReplayCommand, saves), NULL, "Keep it as a regression plan"},
    {"save-to", OPTION_PATH, offsetof(ReplayCommand, save_directory), "DIR",
     "The same, and here; by default among the project's plans, or in regressions/CAUSE"},
    {"header", OPTION_REPEATED, offsetof(ReplayCommand, headers), "'NAME: VALUE'",
     "A header that aat fuzz was given, since no file keeps its value", .letter = 'H'},
    {"url", OPTION_TEXT, offsetof(ReplayCommand, url), "URL",
     "Send every request to this base URL, in place of the run's"},
    {"server-log", OPTION_REPEATED, offsetof(ReplayCommand, flags.fuzz.options.log_paths), "FILE",
     "The server's log, a file or a pipe, for a crash that shows only there"},
    {"timeout", OPTION_DURATION, offsetof(ReplayCommand, flags.run.timeout), "DURATION",
     "Give up on a request after this long; by default as the run did"},
    {"quiet", OPTION_FLAG, offsetof(ReplayCommand, flags.quiet), NULL, "Print only the outcome"},
    {"json", OPTION_FLAG, offsetof(ReplayCommand, flags.json), NULL,
     "Print one JSON document, as aat run plan does, and nothing else"},
    {0},
};

static void add_runs(Arena *arena, const Archive *archive, Archives *runs) {
    Archives inner = archive->is_batch ? archive_list(arena, archive->directory)
                                       : (Archives){(Archive *)archive, 1, 1};
    LIST_EACH (const Archive, run, &inner)
        LIST_PUSH(arena, runs, *run);
}

/* Those of the archive directory, newest first, and then those of this one. */
static Archives runs_nearby(const Invocation *invocation, const char *root) {
    Arena *arena = invocation->arena;
    Archives runs = archive_list_runs(arena, root), here = archive_list_runs(arena, ".");
    Archive own;
    LIST_EACH (const Archive, run, &here)
        LIST_PUSH(arena, &runs, *run);
    if (archive_open_path(arena, ".", &own, &(Error){.arena = arena}))
        add_runs(arena, &own, &runs);
    return runs;
}

/* A printed line names the run by the directory that it had, which an import renames. */
static bool find_runs(const Invocation *invocation, const PathFlags *paths, Archives *runs) {
    Arena *arena = invocation->arena;
    const char *reference = invocation_argument(invocation, 1);
    Archive archive;
    if (reference && archive_argument(invocation, paths, reference, &archive)) {
        add_runs(arena, &archive, runs);
        return true;
    }
    const char *root = archive_root(invocation, paths);
    Archives nearby = root ? runs_nearby(invocation, root) : (Archives){0};
    LIST_EACH (const Archive, run, &nearby) {
        const Summary *summary =
            reference ? archive_read_summary(arena, run, &(Error){.arena = arena}) : NULL;
        if (!reference ||
            (summary && text_equal(summary->run_id, path_base(path_clean(arena, reference)))))
            LIST_PUSH(arena, runs, *run);
    }
    if (runs->count > 0)
        error_truncate(invocation->error, 0);
    return !error_failed(invocation->error);
}

static bool find_cause(const Invocation *invocation, const PathFlags *paths, Replay *replay) {
    Arena *arena = invocation->arena;
    const char *id = replay->cause_id = invocation_argument(invocation, 0);
    Archives runs = {0};
    if (!*id || id[strspn(id, "0123456789abcdef")]) {
        error_fail(invocation->error, "%s is not the ID of a cause", text_quote(arena, id));
        return error_hint(invocation->error, "a run prints the whole command under each cause");
    }
    if (!find_runs(invocation, paths, &runs))
        return false;
    LIST_EACH (const Archive, run, &runs) {
        replay->run = run->directory;
        if (path_exists(replay_note_path(arena, run->directory, id)))
            return replay_note_read(arena, run->directory, id, &replay->note, invocation->error);
    }
    error_fail(invocation->error, "no cause %s to replay in the %zu run%s found", id, runs.count,
               text_plural(runs.count));
    return error_hint(invocation->error,
                      "name its run, by an ID, a directory or an .aar file: aat replay %s RUN", id);
}

/* The run's project reads each secret header from a variable. */
static void export_headers(const Invocation *invocation, const NameList *written) {
    Arena *arena = invocation->arena;
    Headers headers = {0};
    header_flags_read(invocation, "--header", written, &headers);
    LIST_EACH (const Header, header, &headers)
        setenv(credential_variable(arena, "AAT_", header->name),
               string_to_text(arena, header->value), 1);
}

static ExitCode run(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    ReplayCommand *command = invocation->options;
    RunOptions *run_flags = &command->flags.run;
    Replay replay = {0};
    export_headers(invocation, &command->headers);
    const char *everywhere = command->url ? text_format(arena, "*=%s", command->url) : NULL;
    if (everywhere)
        LIST_PUSH(arena, &run_flags->environment.url_overrides, everywhere);
    if (!run_flags_read(invocation, &command->flags) ||
        !find_cause(invocation, &run_flags->paths, &replay) ||
        !replay_prepare(arena, &replay, run_flags, invocation->error))
        return EXIT_ERROR;
    Session *session = session_create(arena, run_flags);
    run_catch_interrupts();
    ReplayResult result = replay_run(session, &replay, invocation->error);
    FILE *out = command->flags.json ? stderr : stdout;
    if (interrupt_count() > 0)
        return EXIT_INTERRUPTED;
    if (result.verdict == REPLAY_UNKNOWN)
        return error_failed(invocation->error)
                   ? EXIT_ERROR
                   : invocation_fail(invocation, "cannot tell whether the fault is there: %s",
                                     text_printable(arena, result.text));
    fprintf(out, "Cause %s is %s%s%s\n", replay.cause_id,
            result.verdict == REPLAY_GONE ? "gone" : "still there", result.text ? ": " : "",
            result.text ? result.text : "");
    if (command->saves || command->save_directory) {
        const char *line =
            replay_save(session, &replay, command->save_directory, invocation->error);
        if (!line)
            return EXIT_ERROR;
        fprintf(out, "Saved as a regression plan: %s\n", line);
    }
    return result.verdict == REPLAY_GONE ? EXIT_OK : EXIT_FAILED;
}

const Command command_replay = {
    .name = "replay",
    .arguments = "<cause> [run]",
    .summary = "Send a cause that fuzzing found again, to see whether it is fixed",
    .description =
        "It builds the setup again, sends the smallest case at each place where the fault showed, "
        "and cleans up. The run is an ID, a saved name, a directory or an .aar or .aab file; by "
        "default the newest that has the cause. It names any credential that it lacks.\n\n"
        "Exits with 1 while the fault is there, 0 once it is gone, and 2 if it cannot tell.",
    .example =
        "aat replay 3fa9c2d1e0b4\n"
        "# From a run that CI exported, against a server of your own, and keep it as a test\n"
        "aat replay 3fa9c2d1e0b4 nightly.aar --url http://localhost:8080 --save",
    .groups = {{options},
               {project_path_options, offsetof(ReplayCommand, flags.run.paths), "Project"},
               {environment_options, offsetof(ReplayCommand, flags.run.environment), "Environment"},
               {access_options, offsetof(ReplayCommand, flags.run.access), "Access"}},
    .options_size = sizeof(ReplayCommand),
    .run = run,
};
