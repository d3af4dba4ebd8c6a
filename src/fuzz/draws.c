#include "fuzz/draws.h"

#include "fuzz/generate.h"

#define MOST_BYTES_KEPT ((size_t)8 << 20)

static void release_space(void *resource) {
    Endless *endless = resource;
    arena_destroy(endless->arena);
    endless->arena = NULL;
}

bool draws_make(Arena *arena, Target *target, uint64_t index, size_t *kept_bytes, Case *drawn) {
    Endless *endless = &target->endless;
    if (!endless->arena) {
        if (!endless->has_begun)
            arena_defer(target->plan->arena, release_space, endless);
        endless->has_begun = true;
        endless->arena = arena_create();
        endless->space = family_random_prepare(endless->arena, basis_of(endless->arena, target));
        endless->is_kept = *kept_bytes < MOST_BYTES_KEPT;
        *kept_bytes += endless->is_kept ? arena_size(endless->arena) : 0;
    }
    if (endless->space)
        *drawn = family_random_case(arena, endless->space, index);
    return endless->space != NULL;
}

void draws_pause(Target *target) {
    if (!target->endless.is_kept)
        release_space(&target->endless);
}
