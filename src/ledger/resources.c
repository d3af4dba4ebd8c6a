#include "ledger/resources.h"

#include "ledger/guessable.h"
#include "ledger/state.h"
#include "names/words.h"

enum { MOST_LITTER = 200, FAILURES_SHOWN = 3, MOST_LINES = 100 };

OpenResource *find_open(Ledger *ledger, uint64_t serial) {
    size_t low = 0, high = ledger->open.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        uint64_t found = ledger->open.items[middle].resource.serial;
        if (found == serial)
            return &ledger->open.items[middle];
        low = found < serial ? middle + 1 : low;
        high = found < serial ? high : middle;
    }
    return NULL;
}

OpenResource *add_open(Ledger *ledger, uint64_t serial) {
    LIST_PUSH(ledger->arena, &ledger->open,
              (OpenResource){.arena = arena_create(), .resource = {.serial = serial}});
    return &ledger->open.items[ledger->open.count - 1];
}

/* A child with a path of its own may outlive its parent. */
static bool goes_with_parent(const Resource *resource) {
    return !resource->removal || resource->removal->is_inside;
}

void close_open(Ledger *ledger, uint64_t serial) {
    OpenResource *open = find_open(ledger, serial);
    if (!open)
        return;
    size_t at = (size_t)(open - ledger->open.items);
    arena_destroy(open->arena);
    memmove(open, open + 1, (--ledger->open.count - at) * sizeof *open);
    journal_write_closed(ledger, serial);
    while (at < ledger->open.count) {
        const Resource *later = &ledger->open.items[at].resource;
        if (later->parent == serial && goes_with_parent(later))
            close_open(ledger, later->serial);
        else
            at++;
    }
}

void count_unremovable(Ledger *ledger, const char *maker, size_t count) {
    *MAP_OBTAIN(ledger->arena, &ledger->unremovable, string_of(maker), size_t) += count;
}

void ledger_close(Ledger *ledger, uint64_t serial) {
    pthread_mutex_lock(&ledger->lock);
    close_open(ledger, serial);
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_set_cleanup(Ledger *ledger, uint64_t serial, const char *node, const Value *inputs) {
    pthread_mutex_lock(&ledger->lock);
    OpenResource *open = find_open(ledger, serial);
    bool is_doubted = false;
    VALUE_EACH_MEMBER (input, ledger->doubted.count > 0 ? inputs : NULL)
        is_doubted |=
            hash_table_get(&ledger->doubted, string_hash(value_spelling(input->value))) != 0;
    if (open && open->resource.step_id && !is_doubted) {
        Removal *removal = map_get_text(&ledger->cleanups, node);
        if (!removal) {
            removal = ARENA_NEW(ledger->arena, Removal);
            removal->remover = text_copy(ledger->arena, node);
            map_put_text(ledger->arena, &ledger->cleanups, removal->remover, removal);
        }
        open->resource.removal = removal;
        open->resource.state = RESOURCE_MADE;
        open->resource.inputs = value_copy(open->arena, inputs);
        journal_write_resource(ledger, &open->resource);
    }
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_note_failure(Ledger *ledger, uint64_t serial, const char *step_id,
                         const char *failure) {
    pthread_mutex_lock(&ledger->lock);
    OpenResource *open = serial ? find_open(ledger, serial) : add_open(ledger, ++ledger->serial);
    if (open && (serial == 0 || open->resource.step_id))
        open->resource.step_id = text_copy(open->arena, step_id);
    if (open)
        open->resource.failure = text_copy(open->arena, failure);
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_note_held(Ledger *ledger, uint64_t serial) {
    pthread_mutex_lock(&ledger->lock);
    OpenResource *open = find_open(ledger, serial);
    if (open)
        open->resource.is_held = true;
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_note_deleted(Ledger *ledger, String path) {
    pthread_mutex_lock(&ledger->lock);
    for (size_t i = ledger->open.count; i-- > 0;) {
        const Resource *resource = &ledger->open.items[i].resource;
        if (resource->is_held && request_path_is_under(resource->made_at, path))
            close_open(ledger, resource->serial);
    }
    pthread_mutex_unlock(&ledger->lock);
}

Resources ledger_resources(Arena *arena, Ledger *ledger, uint64_t serial) {
    Resources resources = {0};
    pthread_mutex_lock(&ledger->lock);
    const OpenResource *first = serial ? find_open(ledger, serial) : ledger->open.items;
    size_t count = serial ? first != NULL : ledger->open.count;
    for (size_t i = 0; i < count; i++) {
        Resource copy = first[i].resource;
        copy.maker = text_copy(arena, copy.maker);
        copy.step_id = text_copy(arena, copy.step_id);
        copy.listing = text_copy(arena, copy.listing);
        copy.failure = text_copy(arena, copy.failure);
        copy.made_at = string_copy(arena, copy.made_at);
        copy.inputs = value_copy(arena, copy.inputs);
        copy.marks = strings_copy(arena, &copy.marks);
        copy.aliases = strings_copy(arena, &copy.aliases);
        LIST_PUSH(arena, &resources, copy);
    }
    pthread_mutex_unlock(&ledger->lock);
    return resources;
}

bool ledger_holds_any(Ledger *ledger, const Operation *maker) {
    bool holds = false;
    pthread_mutex_lock(&ledger->lock);
    LIST_EACH (const OpenResource, open, &ledger->open)
        holds |= text_equal(open->resource.maker, maker->name);
    pthread_mutex_unlock(&ledger->lock);
    return holds;
}

bool ledger_is_littered_by(Ledger *ledger, const Operation *maker) {
    if (ledger->is_disposable)
        return false;
    pthread_mutex_lock(&ledger->lock);
    const size_t *unremovable = map_get_text(&ledger->unremovable, maker->name);
    size_t count = unremovable ? *unremovable : 0;
    LIST_EACH (const OpenResource, open, &ledger->open)
        count += open->resource.failure && text_equal(open->resource.maker, maker->name);
    pthread_mutex_unlock(&ledger->lock);
    return count >= MOST_LITTER;
}

size_t ledger_count_unsure(Ledger *ledger) {
    size_t count = 0;
    pthread_mutex_lock(&ledger->lock);
    LIST_EACH (const OpenResource, open, &ledger->open)
        count += open->resource.state == RESOURCE_UNSURE && !open->resource.failure &&
                 open->resource.removal && open->resource.removal->request;
    pthread_mutex_unlock(&ledger->lock);
    return count;
}

/* What one operation left. */
typedef struct {
    size_t shown, counted;
    const char *reason;
} Remains;

static void list_resource(Arena *arena, const OpenResource *open, Map *makers, NameList *lines) {
    const Resource *resource = &open->resource;
    const char *owner = resource->step_id ? resource->step_id : resource->maker;
    Remains *remains =
        resource->step_id ? NULL : MAP_OBTAIN(arena, makers, string_of(owner), Remains);
    if (resource->state == RESOURCE_SENT && resource->maker) {
        LIST_PUSH(arena, lines,
                  text_format(arena, "what %s may have made: its request was cut off%s%s", owner,
                              resource->marks.count > 0 ? "; look for " : "",
                              resource->marks.count > 0
                                  ? string_quote(arena, resource->marks.items[0])
                                  : ""));
    } else if (resource->failure && (!remains || remains->shown++ < FAILURES_SHOWN)) {
        LIST_PUSH(arena, lines, text_format(arena, "what %s made: %s", owner, resource->failure));
    } else if (remains && (resource->failure || open->is_lasting)) {
        remains->counted++;
        if (resource->removal)
            remains->reason = text_format(arena, "%s failed", resource->removal->remover);
    }
}

NameList ledger_leftovers(Arena *arena, Ledger *ledger) {
    NameList lines = {0};
    Map makers = {0};
    pthread_mutex_lock(&ledger->lock);
    LIST_EACH (const OpenResource, open, &ledger->open)
        if (!find_open(ledger, open->resource.parent) || !goes_with_parent(&open->resource))
            list_resource(arena, open, &makers, &lines);
    MAP_EACH (entry, &ledger->unremovable)
        MAP_OBTAIN(arena, &makers, entry->key, Remains)->counted += *(const size_t *)entry->value;
    MAP_EACH (entry, &makers) {
        const Remains *remains = entry->value;
        if (remains->counted > 0)
            LIST_PUSH(arena, &lines,
                      text_format(arena, "what %s made, at least %zu time%s: %s", entry->key.bytes,
                                  remains->counted, text_plural(remains->counted),
                                  remains->reason ? remains->reason
                                                  : "no operation was found that deletes it"));
    }
    pthread_mutex_unlock(&ledger->lock);
    if (lines.count > MOST_LINES) {
        lines.items[MOST_LINES] = text_format(arena, "and %zu more", lines.count - MOST_LINES);
        lines.count = MOST_LINES + 1;
    }
    return lines;
}

const Value *removal_key_in(Arena *arena, const Removal *removal, const Value *object) {
    LIST_EACH (const char *const, words, &removal->key_members)
        VALUE_EACH_MEMBER (member, object)
            if (words_equal(words_of(arena, member->key), *words) &&
                (member->value->kind == VALUE_NUMBER || value_as_string(member->value).length > 0))
                return member->value;
    return NULL;
}

bool value_shows_mark(const Value *value, const StringList *marks, size_t depth) {
    LIST_EACH (const String, mark, marks)
        if (string_contains_fold(value_as_string(value), *mark))
            return true;
    for (size_t i = 0; depth > 0 && marks->count > 0 && i < value_count(value); i++)
        if (value_shows_mark(value_child(value, i), marks, depth - 1))
            return true;
    return false;
}

bool value_shows_fresh(const Value *value, size_t depth) {
    return value_shows_mark(value, &(StringList){.items = &STRING(FRESH_PREFIX), .count = 1},
                            depth);
}
