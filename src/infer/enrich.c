/* Gives an update real IDs for its optional references. A fuzz case can only make up an ID, which
 * is refused before the code that uses it runs. */
#include "infer/scout.h"

/* Each one lengthens the setup of every case. */
enum { REFERENCE_LIMIT = 2 };

/* Other calls point to it, and have been tried with it as it is. */
static bool is_built_on(const Scout *scout, const Discovery *discovery) {
    for (size_t i = 0; i < scout->catalog->endpoints.count; i++) {
        const Discovery *other = &scout->discoveries[i];
        Chain chain =
            other->call && other != discovery ? chain_of(scout->arena, other->call) : (Chain){0};
        if (chain_find(&chain, discovery->call))
            return true;
    }
    return discovery->undo != NULL;
}

static bool has_maker(Scout *scout, const Endpoint *endpoint, const Slot *slot) {
    const Suppliers *suppliers = scout_suppliers(scout, endpoint, slot);
    return suppliers->count > 0 && suppliers->items[0].kinship >= KINSHIP_KIND &&
           suppliers->items[0].endpoint->surely_creates;
}

static void enrich(Scout *scout, Discovery *discovery) {
    const Endpoint *endpoint = discovery->call->endpoint;
    Drafter drafter = {scout, endpoint};
    size_t tries = 0;
    LIST_EACH (const Slot *const, each, &endpoint->values) {
        const Slot *slot = *each;
        if (tries == REFERENCE_LIMIT || scout_must_stop(scout))
            return;
        if (slot->parameter || slot->depth != 1 || slot->is_subject || !*slot->noun ||
            call_fill(discovery->call, slot) || !has_maker(scout, endpoint, slot))
            continue;
        Call *call = call_derive(scout->arena, discovery->call);
        if (!draft_include(&drafter, call, slot) || call_fill(call, slot)->tenure != TENURE_OWNED)
            continue;
        tries++;
        Answer answer = scout_send(scout, call);
        if (answer.succeeded) {
            discovery->call = call;
            discovery->answer = answer;
        }
    }
}

void enrich_updates(Scout *scout) {
    LIST_EACH (const Endpoint *const, endpoint, &scout->catalog->endpoints) {
        Discovery *discovery = &scout->discoveries[(*endpoint)->index];
        if (discovery->reached && (*endpoint)->chosen && (*endpoint)->effect == EFFECT_CHANGE &&
            (*endpoint)->media && !is_built_on(scout, discovery))
            enrich(scout, discovery);
    }
}
