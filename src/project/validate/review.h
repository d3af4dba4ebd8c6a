/* review.h: what a validation found, section by section, and how that reads. */
#ifndef AAT_PROJECT_VALIDATE_REVIEW_H
#define AAT_PROJECT_VALIDATE_REVIEW_H

#include "base/error.h"
#include "base/map.h"

typedef struct {
    const char *title;
    const char *detail; /* what was checked, such as "17 nodes"; NULL if there was nothing */
    Error problems;
    NameList notes;
    Map merged; /* serves review_merge */
} ReviewSection;

typedef struct {
    Arena *arena;
    const char *subject; /* "Project" gives the last line `Project validation: ...`; NULL, none */
    bool strict;         /* a warning fails its section */
    LIST(ReviewSection *) sections;
} Review;

/* Appends a section. One that gets no detail, problem or note is not shown. */
ReviewSection *review_open(Review *review, const char *title);

/* Adds `<count> <noun>s` to the section's detail, unless the count is 0. */
void review_count(ReviewSection *section, size_t count, const char *noun);

/* Adds the problems that checking `origin` (a file's path, or a description) met, but for those
 * that the section has already: a flaw in what many share is told once. One that is not in that
 * very file says what met it. Returns whether it added any, in which case their sources must last
 * as long as the review. */
bool review_merge(ReviewSection *section, const Error *problems, const char *origin);

bool review_passed(const Review *review);

/* Safe for a terminal. */
void review_render(Buffer *out, const Review *review);

#endif
