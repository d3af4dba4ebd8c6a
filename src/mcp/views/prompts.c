/* Prompts: the project's facts, then what to do with them. */
#include "mcp/views/views.h"

bool view_testing_prompt(McpCall *call) {
    return view_nodes(call) && view_workflows(call) &&
           call_say(call, "## Task\n\nWrite and run a test of this:\n\n%s",
                    call_text(call, "description")) &&
           call_say(call,
                    "1. Start from instantiate_workflow if a workflow fits. Otherwise find the "
                    "steps with trace_workflow and describe_node.\n"
                    "2. Assert on what the scenario is about, and check the plan with "
                    "validate_plan.\n"
                    "3. Save it with save_plan, run it with execute_plan, and read the run with "
                    "inspect_archive.\n"
                    "4. Once it passes, offer the cases that generate_fuzz_cases gives for its "
                    "main step.");
}

bool view_debugging_prompt(McpCall *call) {
    return view_failure(call) &&
           call_say(call,
                    "## Task\n\nFind the cause of what went wrong in run %s. Read the failing "
                    "step with inspect_archive, and compare with a run that passed using "
                    "diff_archives. Say whether the fault is the API's, the plan's or the "
                    "environment's, and what to change. Do not weaken an assertion to make a real "
                    "fault pass.",
                    call_code(call, call_text(call, "run_id")));
}
