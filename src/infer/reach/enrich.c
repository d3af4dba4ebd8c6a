/* Gives an update real IDs for its optional references. A fuzz case can only make up an ID, which
 * is refused before the code that uses it runs. */
#include "infer/reach/explorer.h"

/* Each one lengthens the setup of every case. */
enum { REFERENCE_LIMIT = 2 };

/* Marks the operations whose calls this one needs. Those have been tried as they are, and stay so.
 */
static void mark_needs(const Call *call, bool *is_built_on) {
    Arena *scratch = arena_create();
    Chain chain = call ? chain_of(scratch, call) : (Chain){0};
    LIST_EACH (const Call *const, need, &chain)
        if ((*need)->operation != call->operation && !(*need)->is_twin)
            is_built_on[(*need)->operation->index] = true;
    arena_destroy(scratch);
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
    size_t count = explorer->catalog->operations.count;
    bool *is_built_on = ARENA_ARRAY(explorer->arena, bool, count);
    for (size_t i = 0; i < count; i++)
        mark_needs(explorer->discoveries[i].call, is_built_on);
    LIST_EACH (const Operation *const, each, &explorer->catalog->operations) {
        const Operation *operation = *each;
        Discovery *discovery = &explorer->discoveries[operation->index];
        if (!discovery->reached || !operation->chosen || operation->effect != EFFECT_CHANGE ||
            !operation->media || discovery->undo || is_built_on[operation->index])
            continue;
        enrich(explorer, discovery);
        mark_needs(discovery->call, is_built_on);
    }
}
