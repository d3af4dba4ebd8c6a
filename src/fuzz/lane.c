#include "fuzz/lane.h"

Lane lane_create(Lanes *lanes, Client *client, bool silent) {
    return (Lane){lanes, client, silent, .arena = arena_create(), .retired = arena_create()};
}

void lane_destroy(Lane *lane) {
    arena_destroy(lane->retired);
    arena_destroy(lane->arena);
}
