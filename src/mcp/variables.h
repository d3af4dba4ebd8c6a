/* variables.h: which of the server's variables a plan may read. An assistant writes plans, and the
 * process may hold credentials that have nothing to do with the project. */
#ifndef AAT_MCP_VARIABLES_H
#define AAT_MCP_VARIABLES_H

#include "project/plan/plan.h"
#include "project/project.h"

/* Lets `{{env.KEY}}` read only `allowed`, the keys of the environment's `values`, and what the
 * graph, domain, layers and workflows read: the files that an assistant cannot write. */
void variables_restrict(Project *project, const NameList *allowed);

/* Fails if the plan names any other variable, or would send a variable to a token server that the
 * environment does not use. */
bool variables_check_plan(const Project *project, const Value *document, const Plan *plan,
                          Error *error);

#endif
