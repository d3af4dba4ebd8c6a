/* suppliers.h: which operations may give the value of a slot, going by the spec: declared links,
 * then the shapes of paths, nouns, and the names of schemas and their properties. Pure. */
#ifndef AAT_INFER_SUPPLIERS_H
#define AAT_INFER_SUPPLIERS_H

#include "infer/call.h"

typedef enum {
    KINSHIP_MENTION,    /* its answer has a field of that name */
    KINSHIP_LIKE,       /* it makes or lists something of a similar name */
    KINSHIP_KIND,       /* it makes or lists that kind of resource */
    KINSHIP_COLLECTION, /* and does so at the slot's own place in the path */
} Kinship;

typedef struct {
    const Endpoint *endpoint;
    Kinship kinship;
    int score;
    Locator link;      /* where the spec says that the value is; else its text is NULL */
    bool lists_values; /* it shows the words that the slot allows, which name no resource */
} Supplier;

typedef LIST(Supplier) Suppliers;

/* The likeliest few, best first. They include endpoints that may not be sent. */
Suppliers suppliers_of(Arena *arena, const Catalog *catalog, const Endpoint *consumer,
                       const Slot *slot);

/* Whether a call to it could make something. */
bool endpoint_may_make(const Endpoint *endpoint);

/* Whether a slot names the kind of resource that the endpoint works on or returns. */
bool slot_names_kind(const Slot *slot, const Endpoint *endpoint);

bool slot_names_person(const Slot *slot);

#endif
