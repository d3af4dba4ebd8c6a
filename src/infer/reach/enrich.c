/* Gives an update real IDs for its optional references. A fuzz case can only make up an ID, which
 * is refused before the code that uses it runs. */
#include "infer/reach/explorer.h"

/* Each one lengthens the setup of every case. */
enum { REFERENCE_LIMIT = 2 };

/* Other calls point to it, and have been tried with it as it is. */
static bool is_built_on(const Explorer *explorer, const Discovery *discovery) {
    for (size_t i = 0; i < explorer->catalog->operations.count; i++) {
        const Discovery *other = &explorer->discoveries[i];
        Chain chain =
            other->call && other != discovery ? chain_of(explorer->arena, other->call) : (Chain){0};
        if (chain_find(&chain, discovery->call))
            return true;
    }
    return discovery->undo != NULL;
}

static void enrich(Explorer *explorer, Discovery *discovery) {
    const Operation *operation = discovery->call->operation;
    Drafter drafter = {explorer, operation};
    size_t tries = 0;
    LIST_EACH (const RequestField *const, each, &operation->values) {
        const RequestField *field = *each;
        if (tries == REFERENCE_LIMIT || explorer_must_stop(explorer))
            return;
        if (field->parameter || field->depth != 1 || field->is_subject || !*field->noun ||
            call_fill(discovery->call, field) || !field_has_maker(explorer, operation, field))
            continue;
        Call *call = call_derive(explorer->arena, discovery->call);
        if (!draft_include(&drafter, call, field) ||
            call_fill(call, field)->ownership != OWNERSHIP_OURS)
            continue;
        tries++;
        Answer answer = explorer_send(explorer, call);
        if (answer.succeeded) {
            discovery->call = call;
            discovery->answer = answer;
        }
    }
}

void enrich_updates(Explorer *explorer) {
    LIST_EACH (const Operation *const, operation, &explorer->catalog->operations) {
        Discovery *discovery = &explorer->discoveries[(*operation)->index];
        if (discovery->reached && (*operation)->chosen && (*operation)->effect == EFFECT_CHANGE &&
            (*operation)->media && !is_built_on(explorer, discovery))
            enrich(explorer, discovery);
    }
}
