/* session.h: what the runs of one command share: the project, connections' settings, tokens,
 * secrets and the fuzzing budget. single.h and batch.h run plans in one. */
#ifndef AAT_RUN_SESSION_H
#define AAT_RUN_SESSION_H

#include "flow/flow.h"
#include "fuzz/options.h"
#include "project/access_flags.h"
#include "report/run_report.h"

/* A zeroed one runs the nearest project's plans as they are written. */
typedef struct {
    PathFlags paths;
    EnvironmentFlags environment;
    AccessFlags access;
    InstanceOptions instance;
    FuzzOptions fuzz;
    OutputOptions output; /* the session fills in the redactor and the archive directory */

    size_t retries;
    const char *oas_mode; /* or NULL for the environment's */
    bool allow_remote_refs;
    NameList proto_paths; /* with no project: where the imports of a .proto file are */
    uint64_t seed;        /* 0 to pick one */
    Duration timeout;     /* 0 for the environment's */
    const char *stop_after;
    bool is_replay; /* a pinned case is sent even if its step is refused */
    bool verbose_auth;
    bool hides_variables; /* all that a plan reads from the process's variables is a secret */

    /* Takes --verbose-auth lines and what transforms print, redacted and safe for a terminal, from
     * any lane. May be NULL. */
    void (*on_diagnostic)(const char *line);
} RunOptions;

typedef struct {
    Arena *arena;
    RunOptions options; /* with the seed picked and `output` completed */
    const Project *project;
    Connection connection;
    NameList proto;    /* with no project: what a manifest's `proto` would be */
    NameList warnings; /* from loading; see session_emit_warnings */
} Session;

/* Loads nothing yet, so that even a failure to load can be reported through `options.output`.
 * Lasts as long as `arena`. */
Session *session_create(Arena *arena, const RunOptions *options);

/* Finds and loads the project that the options name, then calls session_use. */
bool session_load(Session *session, Error *error);

/* For a project that is already loaded, with its environment, to which it applies `access`. Links
 * it to its OpenAPI documents unless checking is off. */
bool session_use(Session *session, Project *project, Error *error);

/* Where to say what must be hidden. */
const Secrets *session_secrets(const Session *session);

/* connection_log_in for the route of the node or operation `name`; "" is the default route. */
bool session_log_in(Session *session, Client *client, const char *name, Request *request,
                    Error *error);

/* Emits the warnings gathered so far, once. */
void session_emit_warnings(Session *session, const Reporter *reporter);

/* Emits a warning for the first few flaws in `flaws`, which come from openapi_warnings, and one
 * that counts the rest. */
void emit_spec_flaws(const Reporter *reporter, const Error *flaws);

/* Redacts the messages of `error` in place, and returns them on one line. */
const char *session_redact_error(const Session *session, Error *error);

/* A seed that every JSON reader keeps exact, and never 0. */
uint64_t seed_from_bits(uint64_t bits);

#endif
