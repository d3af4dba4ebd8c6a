/* plan_summary.h: a plan file in a few words, for listings. Needs no graph. */
#ifndef AAT_PROJECT_PLAN_SUMMARY_H
#define AAT_PROJECT_PLAN_SUMMARY_H

#include "base/error.h"

typedef struct {
    const char *kind;    /* " 3 steps", "recipe" or "(parse error)" */
    const char *purpose; /* a plan's goal, or what a recipe picks; one printable line, may be "" */
} PlanSummary;

PlanSummary plan_summarize(Arena *arena, const char *path);

#endif
