/* shared.h: what several views need. Each function that can fail leaves the reason in the call. */
#ifndef AAT_MCP_VIEWS_SHARED_H
#define AAT_MCP_VIEWS_SHARED_H

#include "mcp/views/views.h"
#include "project/plan/plan.h"
#include "report/formats/digest.h"
#include "report/run_report.h"

/* The most of one body to show, when that is what was asked for. */
#define PART_BYTES 65536

/* `GET /path`, or the gRPC method; "" for a node without a template. */
const char *node_call_text(const McpCall *call, const Node *node);

/* The operation that the node is linked to, else its namesake in a document of the manifest's.
 * NULL if there is neither; that is not an error. */
const OpenApiOperation *find_operation(const McpCall *call, const Node *node);

/* Appends a table of the plan's steps with their calls and data flow, and its cleanup. */
void add_plan_outline(McpCall *call, const Plan *plan);

/* The plan file that an argument names, within the plan and workflow directories. */
const char *find_plan_file(McpCall *call, const char *argument);

/* The manifest's archive directory. */
const char *find_archive_directory(McpCall *call);

/* The run or batch that an argument names. It lasts for the call. */
const Archive *find_archive(McpCall *call, const char *argument);

/* The same, but a batch will not do. */
const Archive *find_run(McpCall *call, const char *argument);

/* What names the run as an argument. */
const char *run_name(const McpCall *call, const Archive *run);

const Digest *read_digest(McpCall *call, const Archive *archive);

/* Fails if the plan in that file reads a variable that it may not. One that does not load is left
 * for the run to report. */
bool check_variables(McpCall *call, const char *path);

/* Appends the steps, findings and cleanup of a run that has just written its archive. */
bool add_run_summary(McpCall *call, const RunSummary *summary);

#endif
