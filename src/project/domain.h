/* domain.h: the domain file: concepts, custom types and pools of values. */
#ifndef AAT_PROJECT_DOMAIN_H
#define AAT_PROJECT_DOMAIN_H

#include "base/map.h"
#include "project/value_source.h"

typedef struct {
    const char *description, *constraint;
    NameList applies_to;
    Map examples; /* label to NameList */
} Concept;

typedef struct {
    const char *type, *description, *constraint, *strategy;
} DomainTypeField;

typedef struct {
    const char *description, *format;
    Pattern validation;
    const char *pool; /* a key of `pools`, or NULL */
    Map fields;       /* name to DomainTypeField */
    Location location;
} DomainType;

/* Every value is a string, whatever it looks like. */
typedef struct {
    const char *description, *type;
    Literals values;
    Map groups;     /* name to Literals */
    Literals whole; /* `values`, then each group in order of name */
} ValuePool;

typedef struct {
    Map concepts, types, pools; /* by name, in written order */
    const Value *written;
} Domain;

/* NULL if it has errors. */
const Domain *domain_decode(Arena *arena, const Value *document, Error *error);
const Domain *domain_load(Arena *arena, const char *path, Error *error);

/* `domain` may be NULL in both. */
const DomainType *domain_type(const Domain *domain, const char *name);

/* The values of `pool` or `pool.group`. NULL, with the reason and a hint in `error` unless that is
 * NULL, if there is no such thing. */
const Literals *domain_pool(const Domain *domain, const char *reference, Location location,
                            Error *error);

#endif
