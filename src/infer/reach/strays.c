#include "infer/reach/strays.h"

#include "base/interrupt.h"
#include "ledger/resources.h"
#include "names/lexicon.h"
#include "names/words.h"

enum { LIST_DEPTH = 4, PAGE_LIMIT = 20 };

typedef struct {
    const Value *key, *entry;
} Stray;

typedef struct {
    Arena *arena;
    Ledger *ledger;
    const char *member; /* of a row, that the delete takes; "" for its name */
    LIST(Stray) strays;
} Finder;

/* The row's own name, if that is a mark; else NULL. */
static const Value *marked_name(const Finder *finder, const Value *row) {
    VALUE_EACH_MEMBER (member, row)
        if (value_is(member->value, VALUE_STRING) &&
            ledger_is_mark(finder->ledger, member->value->text) &&
            word_is_one_of(string_of(words_of(finder->arena, member->key)), OWN_NAME_WORDS))
            return member->value;
    return NULL;
}

static void find_strays(Finder *finder, const Value *value, size_t depth) {
    VALUE_EACH_ITEM (item, value) {
        const Value *name = marked_name(finder, item);
        const Value *key = *finder->member ? value_get(item, finder->member) : name;
        if (value_is(item, VALUE_STRING) && ledger_is_mark(finder->ledger, item->text))
            LIST_PUSH(finder->arena, &finder->strays, (Stray){.key = item, .entry = item});
        else if (name && key && value_count(key) == 0)
            LIST_PUSH(finder->arena, &finder->strays, (Stray){.key = key, .entry = item});
    }
    VALUE_EACH_MEMBER (member, depth > 0 ? value : NULL) {
        const Value *name = value_string(finder->arena, member->key);
        if (ledger_is_mark(finder->ledger, member->key))
            LIST_PUSH(finder->arena, &finder->strays, (Stray){.key = name, .entry = name});
        else
            find_strays(finder, member->value, depth - 1);
    }
}

/* The member that the search proved to be what the path takes. */
static const char *key_member(const Fill *subject) {
    const char *member =
        subject->locator.kind == LOCATOR_ENTRY ? subject->locator.field : fill_member(subject);
    return member ? member : "";
}

static void close_entries(Arena *arena, Ledger *ledger, const Stray *stray) {
    Resources resources = ledger_resources(arena, ledger, 0);
    LIST_EACH (const Resource, resource, &resources)
        if (value_shows_mark(stray->entry, &resource->marks, 1))
            ledger_close(ledger, resource->serial);
}

static void remove_listed(const Reach *reach, const Operation *lister, const Discovery *delete) {
    Setups *setups = reach->watch->setups;
    const Fill *subject = call_subject(delete->call);
    /* The rest of the address is then a guess, under which a number may be an older row's. */
    bool needs_mark = call_is_scoped(delete->call, subject->field);
    Arena *scratch = arena_create();
    Map tried = {0};
    for (size_t page = 0, before = NOT_FOUND; page < PAGE_LIMIT && before != tried.count; page++) {
        Finder finder = {
            .arena = scratch, .ledger = setups->caller.ledger, .member = key_member(subject)};
        before = tried.count;
        find_strays(&finder, watch_read_now(scratch, reach->watch, lister), LIST_DEPTH);
        LIST_EACH (const Stray, stray, &finder.strays) {
            if (needs_mark && !ledger_is_mark(finder.ledger, stray->key->text))
                continue;
            Value *inputs = value_copy_shallow(scratch, delete->answer.inputs);
            value_set(scratch, inputs, string_of(subject->field->input), stray->key);
            if (interrupt_count() == 0 && map_put(scratch, &tried, stray->key->text, stray->key) &&
                setups_remove(scratch, setups, delete->call, inputs))
                close_entries(scratch, setups->caller.ledger, stray);
        }
    }
    arena_destroy(scratch);
}

static const Operation *remover_of_made(const Reach *reach, const Operation *maker) {
    const Call *undo = reach->discoveries[maker->index].undo;
    const Operation *remover = maker->remover || !undo ? maker->remover : undo->operation;
    return remover && operation_may_be_sent(remover) ? remover : NULL;
}

/* By the paths; else by the maker that it lists, as for ListNotes and DeleteNote, or for
 * /user/notes and /notes/{owner}/{name}. */
static const Operation *remover_of_listed(Arena *arena, const Reach *reach,
                                          const Operation *lister) {
    const Operation *remover =
        catalog_find(reach->catalog, "DELETE", text_format(arena, "%s/{}", lister->shape));
    LIST_EACH (const Operation *const, maker, &reach->catalog->operations)
        if (!remover && (*maker)->lister == lister && (*maker)->keys.count == 0)
            remover = remover_of_made(reach, *maker);
    return remover;
}

void strays_remove(const Reach *reach) {
    Arena *arena = reach->watch->setups->arena;
    LIST_EACH (const Operation *const, lister, &reach->catalog->operations) {
        const Operation *delete = watch_shows_additions(reach->watch, *lister)
                                      ? remover_of_listed(arena, reach, *lister)
                                      : NULL;
        const Discovery *found = delete ? &reach->discoveries[delete->index] : NULL;
        if (found && found->reached && call_subject(found->call))
            remove_listed(reach, *lister, found);
    }
}
