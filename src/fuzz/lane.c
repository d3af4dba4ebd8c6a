#include "fuzz/lane.h"

Lane lane_silent(Lanes *lanes, Client *client) {
    return (Lane){.lanes = lanes, .client = client, .silent = true, .retired = arena_create()};
}

void lane_begin_write(Lane *lane) {
    if (!lane->holds_writes)
        pthread_rwlock_rdlock(&lane->lanes->write_lock);
}

void lane_end_write(Lane *lane) {
    if (!lane->holds_writes)
        pthread_rwlock_unlock(&lane->lanes->write_lock);
}

void lane_hold_writes(Lane *lane) {
    pthread_rwlock_wrlock(&lane->lanes->write_lock);
    lane->holds_writes = true;
}

void lane_release_writes(Lane *lane) {
    if (lane->holds_writes)
        pthread_rwlock_unlock(&lane->lanes->write_lock);
    lane->holds_writes = false;
}
