/* spec_sharing.h: lets the flows of a spec run stand on one another's setups. A hundred flows that
 * each only look into a project, or add to it, need one project between them. */
#ifndef AAT_RUN_SPEC_SHARING_H
#define AAT_RUN_SPEC_SHARING_H

#include "flow/plan_run.h"
#include "infer/project/lifecycle.h"

/* `made` is a map that starts zeroed, and lives in the runs' arena. */

/* Before its steps run: puts into its scope what earlier flows made and it would make in the same
 * way, and leave as it is. Those flows must be cleaned up after it. Returns how many steps that
 * saves. */
size_t sharing_borrow(const Map *made, const Lifecycle *lifecycle, PlanRun *run);

/* After that: also puts there the answers that other flows got to the steps that it has only to
 * show what a case broke. Those are sent after cases, and need not be seen to work in every flow.
 * Returns their IDs. */
NameList sharing_assume(const Map *made, const Lifecycle *lifecycle, PlanRun *run);

/* Once it has passed: offers what it sent to later flows. */
void sharing_offer(Map *made, const Lifecycle *lifecycle, const PlanRun *run,
                   const NameList *assumed);

/* Before the steps of a shortened plan run: takes over what its first try sent, and the cleanup
 * that is owed for it. */
void sharing_resume(PlanRun *run, PlanRun *first_try, const NameList *assumed);

#endif
