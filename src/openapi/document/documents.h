/* documents.h: the files of one description, and where each `$ref` in them leads.
 * Files are read when a reference first needs them. Not thread-safe: the caller holds a lock. */
#ifndef AAT_OPENAPI_DOCUMENT_DOCUMENTS_H
#define AAT_OPENAPI_DOCUMENT_DOCUMENTS_H

#include "openapi/schema.h"

/* A file, or a schema with an `$id`: what a reference is resolved against. */
typedef struct {
    String uri;
    const Value *root;
    SchemaDialect dialect;
    bool remote;         /* it came over the network, so it may not refer to files */
    Map anchors;         /* name to Value */
    Map dynamic_anchors; /* name to Value */
    Map dynamic_schemas; /* the same names to Schema, once any schema in it is compiled */
} SchemaResource;

typedef struct {
    const Value *value;
    SchemaResource *resource;
    const char *name; /* of the component that a reference named, or NULL */
} DocumentPlace;

typedef struct {
    Arena *arena;
    RemoteFetcher remote;
    Map resources; /* by URI */
    Map embedded;  /* the Resource of each schema with an `$id`, by the address of its Value */
    Map failures;  /* why a URI did not load, so that it is tried once */
    Map indexes;   /* a Map of each large object that was searched, by its address */
} Documents;

/* Registers a parsed document and the identifiers in it. If `error` is not NULL, every `$ref` to a
 * URL that cannot be fetched is added to it. */
DocumentPlace documents_add(Documents *documents, String uri, const Value *root,
                            SchemaDialect dialect, Error *error);

/* The place of a value nested in `parent`. */
DocumentPlace documents_enter(const Documents *documents, DocumentPlace parent, const Value *value);

/* value_lookup in constant time. */
const Value *documents_lookup(Documents *documents, const Value *object, String key);

/* Follows one reference. Returns why that failed, or NULL. */
const char *documents_resolve(Documents *documents, SchemaResource *from, String reference,
                              DocumentPlace *target);

/* Moves `place` along `$ref`s until it has none. Returns why that failed, or NULL; `place` is then
 * the reference at fault. */
const char *documents_follow(Documents *documents, DocumentPlace *place);

/* What to say of a chain of references that never reaches a definition. */
const char *documents_endless_chain(Arena *arena, String reference);

#endif
