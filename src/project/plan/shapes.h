/* shapes.h: the decoding tables that plans and recipes share. */
#ifndef AAT_PROJECT_PLAN_SHAPES_H
#define AAT_PROJECT_PLAN_SHAPES_H

#include "project/plan/plan.h"

extern const Shape step_shape;               /* Step */
extern const Shape verification_shape;       /* Step */
extern const Shape known_issue_shape;        /* KnownIssue */
extern const Shape plan_metadata_shape;      /* PlanMetadata */
extern const Shape override_assertion_shape; /* Assertion, as a recipe writes it */

Decode decode_assertions; /* Assertions: a list, or {mechanical: list} */
Decode decode_literal;    /* Literal: any value; null leaves it unset */

#endif
