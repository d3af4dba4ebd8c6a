/* listing.h: the data of the list of runs, and a cheap way to tell that it has changed. */
#ifndef AAT_REPORT_WEB_LISTING_H
#define AAT_REPORT_WEB_LISTING_H

#include "report/archive/locate.h"

/* {mark, running}, without reading any of the archives. The mark changes when one comes, goes, ends
 * or is killed. */
Value *listing_state(Arena *arena, const Archives *archives);

/* The same, and an entry for each under `archives`. */
Value *listing_of(Arena *arena, const Archives *archives);

#endif
