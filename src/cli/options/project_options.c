#include "cli/options/project_options.h"

#define MANIFEST_OPTION                                                                            \
    {                                                                                              \
        "manifest", OPTION_PATH, offsetof(PathFlags, manifest), "PATH",                            \
            "The project's manifest or its directory; by default the nearest " MANIFEST_FILE_NAME  \
    }

#define OUTPUT_OPTION                                                                              \
    {                                                                                              \
        "output", OPTION_PATH, offsetof(PathFlags, archives), "DIR",                               \
            "The archive directory; by default the manifest's, else _output/runs"                  \
    }

const Option manifest_options[] = {MANIFEST_OPTION, {0}};

const Option archive_path_options[] = {MANIFEST_OPTION, OUTPUT_OPTION, {0}};

const Option project_path_options[] = {
    MANIFEST_OPTION,
    {"env-config", OPTION_PATH, offsetof(PathFlags, environment), "FILE",
     "The environment file, in place of the manifest's"},
    {"graph", OPTION_PATH, offsetof(PathFlags, graph), "FILE",
     "The graph file, in place of the manifest's"},
    {"templates", OPTION_PATH, offsetof(PathFlags, templates), "DIR",
     "The template directory, in place of the manifest's"},
    {"domain", OPTION_PATH, offsetof(PathFlags, domain), "FILE",
     "The domain file, in place of the manifest's"},
    OUTPUT_OPTION,
    {0},
};

const Option environment_options[] = {
    {"env", OPTION_TEXT, offsetof(EnvironmentFlags, name), "NAME",
     "The environment to use; by default AAT_ENV_NAME, an overlay's, or the manifest's"},
    {"var", OPTION_REPEATED, offsetof(EnvironmentFlags, variables), "KEY=VALUE",
     "Set a ${KEY} of the environment file"},
    {"override", OPTION_LIST, offsetof(EnvironmentFlags, url_overrides), "NODE=URL",
     "Send a node's requests to another base URL"},
    {"overlay", OPTION_PATH, offsetof(EnvironmentFlags, overlay), "FILE",
     "Lay this file's auth, headers and overrides over the environment"},
    {"no-auto-overrides", OPTION_FLAG, offsetof(EnvironmentFlags, no_auto_overrides), NULL,
     "Ignore .aat-overrides.yaml"},
    {0},
};

const Option access_options[] = {
    {"auth-command", OPTION_TEXT, offsetof(AccessFlags, auth_command), "COMMAND",
     "Send the bearer token or header lines that this prints; it is run again on a 401"},
    {"cacert", OPTION_PATH, offsetof(AccessFlags, tls.ca_file), "FILE",
     "Trust these certificates, in place of the system's"},
    {"cert", OPTION_PATH, offsetof(AccessFlags, tls.cert_file), "FILE",
     "Present this client certificate"},
    {"key", OPTION_PATH, offsetof(AccessFlags, tls.key_file), "FILE",
     "The key of --cert, if that file does not hold it"},
    {"insecure", OPTION_FLAG, offsetof(AccessFlags, tls.insecure_skip_verify), NULL,
     "Accept any server certificate"},
    {0},
};
