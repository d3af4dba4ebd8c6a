/* options.h: what the --fuzz flags ask for. A zeroed one fuzzes only the steps that have a block.
 */
#ifndef AAT_FUZZ_OPTIONS_H
#define AAT_FUZZ_OPTIONS_H

#include "base/clock.h"
#include "model/case.h"
#include "project/plan/instance.h"
#include "serverlog/server_log.h"

/* One of `count` parts, from 1. A zeroed one is the whole. */
typedef struct {
    size_t index, count;
} Shard;

typedef struct {
    NameList targets; /* step IDs, node names and globs of either */

    /* For the steps that `targets` names, each of these that is set replaces its key in the block.
     */
    ModeSet modes;
    NameList inputs, only;
    size_t cap; /* 0 for all */
    bool has_cap;
    FuzzScope scope;
    FindingSet fail;
    bool has_fail;
    FamilySet with;

    FindingSet ignore;
    NameList log_paths;
    ServerLog *log; /* follows those; NULL if there are none */

    bool no_fuzz; /* for InstanceOptions */
    bool list;    /* see fuzzer_list */

    const char *save_directory; /* or NULL */
    bool save_all;

    Duration time;      /* 0 for no limit */
    size_t requests;    /* 0 for no limit */
    bool ends_when_dry; /* sooner than `time`, once no new answers come */
    size_t jobs;        /* 0 counts as 1 */
    bool adds_lanes;    /* `jobs` is only the most; the server's pace decides */
    bool keeps_all;     /* no event is routine */
    bool no_narrow;

    const char *baseline; /* a path, or NULL */
    bool update_baseline;

    /* Splits the cases. A batch splits its runs instead, and zeroes this. */
    Shard shard;
} FuzzOptions;

/* Those of --fuzz-with, and those of the steps' own blocks. */
FamilySet plan_families(const PlanInstance *instance, const FuzzOptions *options);

/* Reads I/N. */
bool shard_parse(const char *text, Shard *shard, Error *error);

/* Whether the thing with this stable ID belongs to the shard. */
bool shard_holds(Shard shard, String id);

#endif
