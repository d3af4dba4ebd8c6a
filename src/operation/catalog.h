/* catalog.h: the operations of a spec, and which of them the flags let a run send. Pure. */
#ifndef AAT_OPERATION_CATALOG_H
#define AAT_OPERATION_CATALOG_H

#include "operation/operation.h"

typedef struct {
    NameList include, exclude; /* operation IDs, tags and globs over "METHOD /path" */
    bool read_only;
    bool gives_accept;  /* the user sends an Accept header, which no template may replace */
    bool is_disposable; /* the server is thrown away afterwards, so no write is skipped */
} Selector;

/* Rules out most operations as suppliers of a field at a glance, which matters among thousands. */
typedef struct {
    uint64_t nouns, members; /* the words_ending_bit of its nouns, and of its `answer_fields` */
    uint64_t shapes;         /* the shape_bit of its shape, with and without its `segment` */
    bool has_links, may_list_values;
} SupplierClues;

struct Catalog {
    const OpenApi *spec;
    Operations operations; /* in written order */
    SupplierClues *clues;  /* of each of those */
    Map by_shape, by_noun; /* to Operations */
    Map keys; /* the words of a name by which some operation picks a thing, to its noun */
    bool is_disposable;
};

/* Words that are equal, or of which one ends the other, have a bit in common. */
uint64_t words_ending_bit(const char *words);

static inline uint64_t shape_bit(String shape) {
    return UINT64_C(1) << string_hash(shape) % 64;
}

/* NULL if an entry of the selector matches nothing, or nothing is chosen. */
const Catalog *catalog_create(Arena *arena, const OpenApi *spec, const Selector *selector,
                              Error *error);

/* What can be told of an operation without the others. Borrows both. */
Operation *operation_alone(Arena *arena, const char *name, const OpenApiOperation *declared);

/* The operation of that method and shape that may be sent, or NULL. */
const Operation *catalog_find(const Catalog *catalog, const char *method, const char *shape);

#endif
