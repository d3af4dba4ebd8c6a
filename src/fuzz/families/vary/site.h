/* site.h: the operation's fields as one request holds them. A field says what may go in a place and
 * what it means; a site adds what the happy path sent there, if anything, and how to change it.
 * What the spec leaves open is filled in from the graph and from what was sent, so that the
 * families need not ask which of them there is. */
#ifndef AAT_FUZZ_FAMILIES_VARY_SITE_H
#define AAT_FUZZ_FAMILIES_VARY_SITE_H

#include "fuzz/families/family.h"
#include "openapi/codec.h"
#include "openapi/sample.h"

/* What holds one value on the wire: a parameter, a form field, the name of its file, or the body.
 */
typedef struct {
    PatchPlace where; /* for a body: PATCH_BODY if it is JSON, its notation's, or PATCH_RAW */
    size_t index;     /* among the survey's roots */
    const RequestField *field;
    OpenApiParameter parameter; /* how it is written, which may be the template's own way */
    const Value *sent;          /* decoded; NULL if the happy path left it out */

    /* The names that it was sent under: `filter[a]` and `filter[b]`, say. */
    StringList sent_names;

    /* Of a path parameter: its segment, counted from the end, and the rest of that segment. */
    int segment;
    String before, after;
    int slashes_after; /* in the values of later parameters, which the template does not show */

    const Notation *notation; /* of a body that has one; else NULL */
    const FileType *file;     /* of an upload or its name; else NULL */
} Carrier;

static inline bool carrier_is_body(const Carrier *carrier) {
    return carrier->where == PATCH_BODY || carrier->notation || carrier->where == PATCH_RAW;
}

typedef enum {
    SITE_ROOT,
    SITE_MEMBER,
    SITE_ELEMENT,
    SITE_BRANCH, /* its parent's own place, holding another alternative of a oneOf or anyOf */
} SiteKind;

typedef struct Site Site;
typedef LIST(Site *) Sites;

struct Site {
    SiteKind kind;
    const RequestField *field;
    const Carrier *carrier;
    const Site *parent;
    Sites children;

    size_t index;      /* of an element */
    String name;       /* the nearest key or parameter name, as it is sent */
    String path;       /* from the carrier's root, as in a body patch */
    const char *label; /* such as body.items.0.sku, or body.payment.as-Card.number */

    const RequestField *chosen; /* the alternative of `field` that `base` is; else `field` */
    SchemaView view;            /* of that; `type` is always a single one */
    const Input *input;         /* whose placeholder is the whole value, or NULL */

    const Value *base; /* what was sent, or else an ordinary value. Never NULL or null */
    bool is_sent;      /* by the happy path */
    bool is_in_parent; /* the parent's `base` has it, so it can be left out */

    bool is_wired, holds_wired; /* itself, and anything in it */
    bool holds_skipped;

    /* It names a resource, by its field or by its wiring, so a write may be given only values that
     * name none. */
    bool is_reference;

    unsigned remoteness; /* by how many ranks its cases are put back */
};

typedef struct {
    const Basis *basis;
    bool writes;     /* the request may change something */
    bool deletes;    /* so that without its IDs it might delete everything */
    Sites roots;     /* one for each carrier */
    Sites sites;     /* that may be varied, shallow ones first */
    size_t left_out; /* sites past the limit on their number */

    const Site *body;       /* the root of a body that is no form, or NULL */
    const char *body_type;  /* the Content-Type for a body that the happy path did not send */
    Validation happy_check; /* what the spec has against the happy path's own request */
    Map seen;               /* see survey_seen */
} Survey;

/* Notes the scalars that a response holds under `name`. */
void survey_note_seen(Arena *arena, Survey *survey, String name, const Value *value);

/* An array of the scalars that responses held under the site's name, or NULL. For a write there
 * are none from listings and none for references, since those may name older data. */
const Value *survey_seen(Arena *arena, const Survey *survey, const Site *site);

/* Whether the schema and the graph's constraints allow the value there. */
bool site_allows(Arena *arena, const Site *site, const Value *value);

/* Whether the value travels as JSON, and so can be null or have a type. */
bool site_is_json(const Site *site);

/* Whether only values that name no resource may be put there. */
static inline bool site_is_guarded(const Survey *survey, const Site *site) {
    return site->is_reference && survey->writes;
}

#endif
