#include "base/excerpt.h"

#include <pthread.h>

#include "base/utf8.h"

typedef struct GuardEntry {
    ExcerptGuard *guard;
    void *state;
    struct GuardEntry *next;
} GuardEntry;

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static GuardEntry *guards;

String excerpt_of(String text, size_t max_bytes) {
    size_t cut = utf8_truncate(text, max_bytes).length;
    if (cut == text.length)
        return text;
    pthread_rwlock_rdlock(&lock);
    for (const GuardEntry *entry = guards; entry; entry = entry->next)
        cut = entry->guard(entry->state, text, cut);
    pthread_rwlock_unlock(&lock);
    return string_slice(text, 0, cut);
}

static void remove_guard(void *resource) {
    pthread_rwlock_wrlock(&lock);
    GuardEntry **link = &guards;
    while (*link != resource)
        link = &(*link)->next;
    *link = (*link)->next;
    pthread_rwlock_unlock(&lock);
}

void excerpt_add_guard(Arena *owner, ExcerptGuard *guard, void *state) {
    GuardEntry *entry = ARENA_NEW(owner, GuardEntry);
    pthread_rwlock_wrlock(&lock);
    *entry = (GuardEntry){.guard = guard, .state = state, .next = guards};
    guards = entry;
    pthread_rwlock_unlock(&lock);
    arena_defer(owner, remove_guard, entry);
}
