/* host.h: what the fuzzer needs to be told of the command that it runs in. */
#ifndef AAT_FUZZ_HOST_H
#define AAT_FUZZ_HOST_H

#include "wire/client.h"

/* What only the caller knows. A zeroed one will do for listing. */
typedef struct {
    /* For the names of saved plans: the file's base name or, in a batch, its path in the plan
     * directory; without the extension. */
    const char *plan_name;

    /* A name in the options need not match in this plan: see campaign_check_names. */
    bool one_of_many;

    /* The command is `aat fuzz SPEC`. The fuzzer then vouches for no case, speaks of fields in the
     * spec's words, and does not count on the plan to judge its own steps. */
    bool is_from_spec;

    /* If set, exactly these step IDs are fuzzed, as if the options had named them. All their cases
     * then wait for fuzzer_send, so the fuzzer may also be created once the steps have run. */
    const NameList *targets;

    /* Steps that were not sent: the run's scope has the answers that they got in another plan. No
     * step that was sent needs them. */
    NameList assumed;

    /* A target whose own request got an error status still gets a few cases. */
    bool refused_targets;

    /* Where the plans that replay a cause go: REPLAY_DIRECTORY of the run's archive, created when
     * needed. NULL for no replays. It is read when fuzzing finishes. */
    const char *replay_directory;

    /* What `aat replay` needs to reach the same project and API, such as --manifest, --env
     * and --var; unquoted. The fuzzer adds the layers and the seed. */
    NameList replay_arguments;

    /* Called, while no case is under way, when the server turns away even a plain request. Returns
     * whether it has done something about that. May be NULL. */
    bool (*recover)(void *state, Client *client);
    void *state;
} FuzzHost;

#endif
