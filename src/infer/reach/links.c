/* Learns from answers which operation supplies an ID, where the spec's paths and names do not say:
 * a maker that answers with the address of a thing has made that kind of thing. */
#include "infer/reach/explorer.h"
#include "infer/reach/leaves.h"
#include "names/lexicon.h"
#include "names/words.h"

/* Whether the address ends in /things/ID. */
static bool addresses(Arena *arena, String address, const RequestField *key, String id) {
    address.length -= string_ends_with(address, STRING("/"));
    size_t last = string_find_last_byte(address, '/');
    if (last == NOT_FOUND || !string_equal(string_slice(address, last + 1, NOT_FOUND), id))
        return false;
    address.length = last;
    String collection = string_slice(address, string_find_last_byte(address, '/') + 1, NOT_FOUND);
    return words_equal(words_of(arena, collection), key->path_noun);
}

static Locator find_link(Arena *arena, const Walk *walk, const Answer *answer,
                         const RequestField *key) {
    const Header *location = headers_find(&answer->headers, STRING("Location"));
    Locator in_header = {.kind = LOCATOR_LOCATION, .text = "Location"};
    const Value *last = answer_value(arena, answer, in_header);
    if (last && addresses(arena, location->value, key, last->text))
        return in_header;
    LIST_EACH (const Leaf, id, &walk->leaves) {
        if (!id->is_own || id->is_listed)
            continue;
        LIST_EACH (const Leaf, address, &walk->leaves)
            if (address->is_own && words_use(address->words, ADDRESS_WORDS) &&
                !strchr(address->words, ' ') &&
                addresses(arena, address->value->text, key, id->value->text))
                return id->locator;
    }
    return (Locator){0};
}

static bool is_known_supplier(Explorer *explorer, const Operation *consumer,
                              const Operation *maker) {
    LIST_EACH (const Supplier, supplier,
               explorer_suppliers(explorer, consumer, operation_last_key(consumer)))
        if (supplier->operation == maker && supplier->likeness >= LIKENESS_KIND)
            return true;
    return false;
}

void links_learn(Explorer *explorer, const Call *maker, const Answer *answer) {
    if (!maker->operation->surely_creates)
        return;
    Arena *scratch = arena_create();
    Walk walk = leaves_of(scratch, maker, answer, maker->operation->noun);
    LIST_EACH (const Operation *const, consumer, &explorer->catalog->operations) {
        const RequestField *key = operation_last_key(*consumer);
        if ((*consumer)->keys.count != 1 || !operation_ends_in_key(*consumer) ||
            map_get_text(&explorer->links, key->key))
            continue;
        Locator link = find_link(scratch, &walk, answer, key);
        if (!link.text || is_known_supplier(explorer, *consumer, maker->operation))
            continue;
        Supplier *supplier = ARENA_NEW(explorer->arena, Supplier);
        *supplier =
            (Supplier){.operation = maker->operation,
                       .likeness = LIKENESS_COLLECTION,
                       .link = {.kind = link.kind, .text = text_copy(explorer->arena, link.text)}};
        map_put_text(explorer->arena, &explorer->links, key->key, supplier);
        explorer->suppliers = (Map){0};
    }
    arena_destroy(scratch);
}
