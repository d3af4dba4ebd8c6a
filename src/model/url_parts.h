/* url_parts.h: the parts of a URL that may hold a credential, as they are written. Pure. */
#ifndef AAT_MODEL_URL_PARTS_H
#define AAT_MODEL_URL_PARTS_H

#include "base/string.h"

/* `scheme`, `userinfo` and `location` join to the URL without its query and fragment. */
typedef struct {
    String scheme;   /* with its :// */
    String userinfo; /* with its @; empty if there is none */
    String user, password;
    String location; /* host, port and path */
    String
        path_key; /* the segment of `location` that looks like a key, as in /hooks/KEY; or empty */
    String query, fragment;
} UrlParts;

/* Takes any text, since a URL that is refused still has its password shown in the error. */
UrlParts url_parts(String url);

/* The offset of the first /, ? or #; else its length. */
size_t url_authority_end(String text);

#endif
