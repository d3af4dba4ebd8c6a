/* set.h: reads --set and --other-set. */
#ifndef AAT_INFER_GIVEN_SET_H
#define AAT_INFER_GIVEN_SET_H

#include "infer/access.h"
#include "infer/reach/given.h"
#include "operation/catalog.h"

/* Where what is read goes. */
typedef struct {
    Arena *arena;
    const Catalog *catalog; /* may be NULL for set_read_key */
    const Secrets *secrets;
    Access *access;     /* gets the API keys, and the second user's values */
    GivenValues *given; /* gets the first user's other values */

    /* A secret is put into a variable of the process and given as `{{env.NAME}}`, so that no file
     * holds it. This gets those names. */
    NameList *variables;
    Error *error;
} SetReader;

/* `flag` is [OPERATION.]NAME=VALUE. Fails if it matches nothing, or the value cannot be had. No
 * message shows the value. */
bool set_read(const SetReader *reader, const char *flag);
bool set_read_other(const SetReader *reader, const char *flag);

/* The value of a flag whose NAME is `name`, as text; empty if it has another. */
String set_read_key(const SetReader *reader, const char *flag, String name);

#endif
