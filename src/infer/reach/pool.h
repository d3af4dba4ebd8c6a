/* pool.h: what the search has learnt about fields by their names, so that it need not be learnt
 * again for each operation. Pure. */
#ifndef AAT_INFER_REACH_POOL_H
#define AAT_INFER_REACH_POOL_H

#include "infer/reach/call.h"

typedef LIST(const Value *) PoolValues;

/* Start with `Pool pool = {.arena = arena};`. It borrows what it is told. */
typedef struct {
    Arena *arena;
    Map lessons, sightings;
} Pool;

/* `worked` was accepted where `first` was not, or they are the same. */
void pool_note_success(Pool *pool, const Call *first, const Call *worked);

/* The literal that a namesake of the field took after refusing its first; or NULL. */
const Value *pool_lesson(const Pool *pool, const RequestField *field);

/* Whether a namesake had to be sent, although its spec calls it optional. */
bool pool_was_needed(const Pool *pool, const RequestField *field);

/* The body of a read that shows only older data. IDs and credentials in it are passed over. */
void pool_note_answer(Pool *pool, const Value *body);

/* A few values that answers had under the field's name. With `only_shared`, those that cannot be
 * any one thing's own key. */
PoolValues pool_sightings(Arena *arena, const Pool *pool, const RequestField *field,
                          bool only_shared);

/* The same test for one value, seen under that field's name. */
bool pool_is_shared(const Pool *pool, const RequestField *field, const Value *value);

#endif
