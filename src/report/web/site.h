/* site.h: what `aat web` answers, apart from how HTTP carries it. Nothing outside the archives is
 * ever read, and nothing is changed.
 *
 *     /                             the list of runs and batches
 *     /runs/REF, /batches/REF       the HTML report of one
 *     /export/REF                   its .aar or .aab
 *     /index.json                   the list's data
 *     /state, /state/REF            whether a run is going on, and a mark that changes with the
 * list /health                       that the server is up, and a mark of what it serves */
#ifndef AAT_REPORT_WEB_SITE_H
#define AAT_REPORT_WEB_SITE_H

#include "report/archive/locate.h"

/* One of the two is set. */
typedef struct {
    const char *root;    /* the archive directory */
    const Archive *only; /* a single archive, from anywhere */
} WebSite;

typedef struct {
    unsigned status;
    const char *content_type;
    const char *download_name; /* or NULL */
    String text;               /* the body, unless there is a descriptor */
    int descriptor;            /* an open file, which the caller closes; or -1 */
} SiteAnswer;

/* `path` is as the request wrote it, without the query. */
SiteAnswer site_answer(Arena *arena, const WebSite *site, String path);

SiteAnswer site_refusal(Arena *arena, unsigned status, const char *reason);

/* The path of an archive's report. */
const char *site_path_of(Arena *arena, const Archive *archive);

#endif
