#include "fuzz/lane.h"

#include "fuzz/setup.h"

Lane lane_create(Session *session, Client *client, bool silent) {
    return (Lane){session, client, silent, .arena = arena_create(), .retired = arena_create()};
}

void lane_destroy(Lane *lane) {
    arena_destroy(lane->retired);
    arena_destroy(lane->arena);
}

Setup *lane_setup(Lane *lane, Target *target, bool is_copy) {
    Setup *setup = map_get_pointer(&lane->setups[is_copy], target);
    if (!setup) {
        setup = setup_create(lane, target, is_copy);
        map_put_pointer(lane->arena, &lane->setups[is_copy], target, setup);
        lane->setup_count++;
    }
    return setup;
}

void lane_leave(Lane *lane, const Target *target) {
    for (size_t i = 0; i < COUNT_OF(lane->setups); i++) {
        Setup *setup = map_get_pointer(&lane->setups[i], target);
        if (!setup)
            continue;
        setup_retire(setup);
        setup_destroy(setup);
        map_put_pointer(lane->arena, &lane->setups[i], target, NULL);
        lane->setup_count--;
    }
}
