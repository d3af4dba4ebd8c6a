/* variator.h: what the files that list the variations of each type share. */
#ifndef AAT_FUZZ_FAMILIES_VARY_VARIATOR_H
#define AAT_FUZZ_FAMILIES_VARY_VARIATOR_H

#include "fuzz/families/vary/edit.h"

/* What the API is expected to make of a value, from the most welcome to the least. */
typedef enum {
    VARIATION_NAMED,     /* the schema names it as allowed: a member, a bound */
    VARIATION_PLAUSIBLE, /* a real client might send it */
    VARIATION_ODD,       /* nothing forbids it */
    VARIATION_FORBIDDEN,
} VariationKind;

typedef struct {
    const char *name;
    VariationKind kind;
    CaseRank rank;
    Edit edit;
} Variation;

typedef LIST(Variation) Variations;

typedef struct {
    Arena *arena;
    const Survey *survey;
    const Site *site;
    Variations variations;
    Map values;     /* those offered so far, as JSON */
    size_t misfits; /* offered as allowed, but not so at this site */
} Variator;

/* A row of a table of values. */
typedef struct {
    const char *name;
    VariationKind kind;
    CaseRank rank;
    const char *text;
} Offer;

/* Adds a variation; a NULL value leaves the site out. Values that turn out to be forbidden here
 * mostly meet one and the same check, so after the first few they are put back, and then dropped:
 * offer the likeliest first. */
void offer(Variator *variator, const char *name, VariationKind kind, CaseRank rank,
           const Value *value);
void offer_string(Variator *variator, const char *name, VariationKind kind, CaseRank rank,
                  String text);

/* Adds a piece of JSON that no Value stands for, if the site is in a JSON body. */
void offer_verbatim(Variator *variator, const char *name, CaseRank rank, const char *json);

void offer_numbers(Variator *variator);
void offer_strings(Variator *variator);
void offer_array(Variator *variator);
void offer_object(Variator *variator);

/* For an upload: the names of its file; and contents that are not of its type. */
void offer_file_names(Variator *variator);
void offer_file_contents(Variator *variator);

/* For a reference: values that no resource has as its ID. */
void offer_impossible_numbers(Variator *variator);
void offer_impossible_strings(Variator *variator);

/* Valid but awkward values of the site's format, and near misses. Returns whether the format rules
 * out ordinary text. */
bool offer_format(Variator *variator);

/* An integer that travels as a string, as 64-bit ones often do. */
bool site_is_quoted_integer(const Site *site);

#endif
