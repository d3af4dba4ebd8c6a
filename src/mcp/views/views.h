/* views.h: the answers behind the tools, resources and prompts. catalog.c says what each takes. */
#ifndef AAT_MCP_VIEWS_VIEWS_H
#define AAT_MCP_VIEWS_VIEWS_H

#include "mcp/call.h"

/* graph.c */
View view_nodes, view_node, view_named_node, view_node_documentation, view_trace, view_search;
View view_adapters, view_template, view_metadata, view_readme;

/* domain.c */
View view_concepts, view_concept, view_types, view_pools, view_domain;

/* workflows.c */
View view_workflows, view_workflow, view_named_workflow, view_composed_plan;

/* plans.c */
View view_saved_plans, view_plan, view_plan_validation, view_plan_saving, view_fuzz_cases;

/* execution.c */
View view_execution, view_spec_fuzzing, view_replay;

/* archives.c, difference.c, samples.c and failures.c */
View view_archives, view_failed_archives, view_archive, view_archive_difference;
View view_sample_response, view_failure;

/* openapi.c */
View view_operation, view_request_validation, view_request_example;

/* prompts.c */
View view_testing_prompt, view_debugging_prompt;

#endif
