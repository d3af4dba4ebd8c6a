#include "fuzz/options.h"

#include "base/random.h"
#include "project/plan/fuzz_block.h"

FamilySet plan_families(const PlanInstance *instance, const FuzzOptions *options) {
    FamilySet families = options->with;
    LIST_EACH (const Step, step, &instance->steps)
        families |= step->fuzz ? step->fuzz->with : 0;
    return families;
}

bool shard_parse(const char *text, Shard *shard, Error *error) {
    String before, after;
    uint64_t index = 0, count = 0;
    if (!string_cut(string_of(text), '/', &before, &after) || !string_to_uint64(before, &index) ||
        !string_to_uint64(after, &count) || index < 1 || index > count) {
        error_fail(error, "--shard must be I/N with I from 1 to N, not %s",
                   text_quote(error->arena, text));
        return error_hint(error, "three machines take 1/3, 2/3 and 3/3");
    }
    *shard = (Shard){.index = index, .count = count};
    return true;
}

bool shard_holds(Shard shard, String id) {
    if (shard.count <= 1)
        return true;
    Random random = random_derive(0, id, 0);
    return random_below(&random, shard.count) == shard.index - 1;
}
