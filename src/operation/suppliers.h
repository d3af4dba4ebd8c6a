/* suppliers.h: which operations may give the value of a field, going by the spec: declared links,
 * then the shapes of paths, nouns, and the names of schemas and their properties. Pure. */
#ifndef AAT_OPERATION_SUPPLIERS_H
#define AAT_OPERATION_SUPPLIERS_H

#include "operation/answer.h"
#include "operation/catalog.h"

typedef enum {
    LIKENESS_MENTION,    /* its answer has a field of that name */
    LIKENESS_LIKE,       /* it makes or lists something of a similar name */
    LIKENESS_KIND,       /* it makes or lists that kind of resource */
    LIKENESS_COLLECTION, /* and does so at the field's own place in the path */
} Likeness;

typedef struct {
    const Operation *operation;
    Likeness likeness;
    int score;
    Locator link;      /* where the spec says that the value is; else its text is NULL */
    bool is_described; /* only the field's description says that it names that kind */
    bool lists_values; /* it shows the words that the field allows, which name no resource */
} Supplier;

typedef LIST(Supplier) Suppliers;

/* The likeliest few, best first. They include operations that may not be sent. */
Suppliers suppliers_of(Arena *arena, const Catalog *catalog, const Operation *consumer,
                       const RequestField *field);

/* Whether a field names the kind of resource that the operation works on or returns. */
bool field_names_kind(const RequestField *field, const Operation *operation);

bool field_names_person(const RequestField *field);

/* Whether it is a required text that may be how the API knows something, although its name is no
 * usual one for that. */
bool field_is_code(const RequestField *field);

#endif
