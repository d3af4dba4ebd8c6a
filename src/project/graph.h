/* graph.h: the operations of an API, what they take and give, and how they relate.
 *
 * A decoded graph is read-only, but for the links that project.h fills before a run starts. */
#ifndef AAT_PROJECT_GRAPH_H
#define AAT_PROJECT_GRAPH_H

#include "base/map.h"
#include "lang/template.h"
#include "openapi/openapi.h"
#include "project/value_source.h"
#include "wire/proto.h"

typedef struct Node Node;

/* Never enforced on a value; they feed the fuzzer. Each number is NULL if unset. */
typedef struct {
    const Value *min, *max;
    const Value *min_length, *max_length;
    Pattern pattern;
    const char *description;
} Constraints;

typedef struct {
    const char *name, *description;
    const DataType *type;
    bool optional, configurable, secret;
    ValueSource default_value; /* may be empty; a run asks layers_default instead */
    Constraints constraints;
    Location location;
} Input;

typedef struct {
    const char *name;
    const DataType *type;
    const char *path; /* the name, unless written */
    Location location;
} ElementField;

typedef struct {
    const char *name, *description;
    const DataType *type;
    bool optional, secret;
    const char *display;    /* a label, or NULL */
    const char *from_input; /* or NULL */
    LIST(ElementField) element_fields;
    Location location;
} Output;

typedef struct {
    const char *node_name;
    const Node *node;
    const Predicate *when; /* or NULL */
    NameList released_by;
    Location location;
} CleanupPairing;

typedef struct {
    const char *category;
    int status;
} CategoryStatus;

typedef struct {
    int status; /* 0 if unset */
    LIST(CategoryStatus) categories;
} ErrorStatus;

typedef struct {
    const char *text; /* NULL if unset */
    const JsonPath *compiled;
} BodyPath;

typedef enum { RULE_EXISTS, RULE_NON_EMPTY, RULE_EQUALS } ErrorRuleKind;

/* Finds an error inside a successful response. */
typedef struct {
    BodyPath path;
    ErrorRuleKind kind;
    const Value *value; /* for RULE_EQUALS */
    BodyPath message, code, category;
    ErrorStatus status;
    bool stale;
    Location location;
} ErrorRule;

typedef LIST(ErrorRule) ErrorRules;

/* Either `operation_id`, or `method` and `path`. */
typedef struct {
    const char *operation_id, *method, *path;
    const char *spec; /* the node's document, else the graph's; ready to open; may be NULL */
    Location location;
} OasLink;

typedef struct {
    const char *service, *method; /* pkg.Service and Method */
    NameList descriptors;         /* the node's own, or empty */
    Location location;
} ProtoLink;

struct Node {
    const char *name, *adapter, *description;
    size_t index; /* in the graph's list */
    NameList tags, requires, satisfies;
    bool preferred, cycle_breaker;
    LIST(Input) inputs; /* in the order that they resolve */
    LIST(Output) outputs;
    Map inputs_by_name, outputs_by_name;
    const CleanupPairing *cleanup; /* or NULL */
    ErrorRules error_rules;        /* the node's own, else the graph's */
    const OasLink *oas;            /* or NULL */
    const ProtoLink *proto;        /* or NULL */
    const Value *written;
    Location location;

    const Template *template;      /* NULL if no template has its adapter */
    const ProtoTypes *proto_types; /* for a gRPC template; NULL if no descriptors are named */
    const OpenApi *spec;           /* these two are NULL until project_link_openapi finds them */
    const OpenApiEntry *spec_entry;
    const struct Operation *operation; /* of a node that was inferred; see flow_operation */
};

typedef struct {
    const char *name, *description;
    NameList options;
    const char *default_option; /* or NULL */
    Location location;
} WorkflowSlot;

typedef struct {
    const char *input;
    ValueSource value;
} Injection;

typedef struct {
    const char *input;
    const char *source; /* step.output, $after.output or MANUAL */
    Location location;
} Wiring;

typedef enum { WORKFLOW_BASE, WORKFLOW_SLOT, WORKFLOW_ADDON } WorkflowKind;

/* An entry of `workflows`. Its template is a plan file, which is read when it is composed. */
typedef struct {
    const char *name, *description, *selection_hint;
    WorkflowKind kind;
    const char *template_path; /* ready to open, or NULL */
    LIST(WorkflowSlot) slots;
    LIST(Injection) inject;
    NameList after;
    LIST(Wiring) wire;
    int64_t priority;
    bool deprecated;
    Location location;
} Workflow;

/* Informational: its names are checked, and it is never evaluated. */
typedef struct {
    const char *when;
    NameList require, before;
    Location location;
} Condition;

typedef struct {
    const Node *node;
    const Input *input;
} NodeInput;

typedef LIST(NodeInput) NodeInputs;

typedef struct {
    const char *version, *title, *description, *notes;
    const char *directory; /* where its relative paths start */
    LIST(Node *) nodes;    /* in written order */
    Map nodes_by_name;
    Map inputs_by_name; /* see graph_inputs_named */
    const char *oas;    /* ready to open, or NULL */
    NameList proto;     /* files ready to open, or the one word "reflection" */
    ErrorRules error_rules;
    ErrorStatus error_status;
    LIST(Condition) conditions;
    LIST(Workflow) workflows;
    Map workflows_by_name; /* in lower case */
    Map satisfiers;        /* token to NameList; see graph_satisfiers */
    Location location;
} Graph;

/* Decodes and checks a graph. Returns NULL if it has errors; warnings go into `error` too. */
Graph *graph_decode(Arena *arena, const Value *document, const char *directory, Error *error);
Graph *graph_load(Arena *arena, const char *path, Error *error);

/* Each gives NULL for an unknown or NULL name. Workflow names match in any case. */
const Node *graph_node(const Graph *graph, const char *name);
const Workflow *graph_workflow(const Graph *graph, const char *name);
const Input *node_input(const Node *node, const char *name);
const Output *node_output(const Node *node, const char *name);
const ElementField *output_element_field(const Output *output, const char *name);

/* The linked OpenAPI operation, which is compiled on first use; NULL if there is none. */
const OpenApiOperation *node_operation(const Node *node);

/* The operation that its link names in `spec`; without a link, the one of its name. Or NULL. */
const OpenApiEntry *node_entry_in(const Node *node, const OpenApi *spec);

/* How the graph's nodes spell the document at `path`; NULL if none is linked to it. */
const char *graph_spec_at(Arena *arena, const Graph *graph, const char *path);

/* Whether it is linked to another document than `spec`, which is from graph_spec_at. */
bool node_is_foreign(const Node *node, const char *spec);

/* For hints and listings, in written order. */
NameList graph_node_names(Arena *arena, const Graph *graph);
NameList graph_workflow_names(Arena *arena, const Graph *graph);
NameList node_input_names(Arena *arena, const Node *node);
NameList node_output_names(Arena *arena, const Node *node);

/* Of the inputs of that name, on any node, the first of each type. Never NULL. */
const NodeInputs *graph_inputs_named(const Graph *graph, const char *name);

/* The nodes that satisfy a token, by name. Never NULL. */
const NameList *graph_satisfiers(const Graph *graph, const char *token);

/* The satisfier to choose: the first preferred one, else the first. NULL if there is none. */
const Node *graph_preferred_satisfier(const Graph *graph, const char *token);

/* The status that a matched rule stands for, given the error's category; 0 if none is given. */
int graph_error_status(const Graph *graph, const ErrorRule *rule, String category);

/* exists, non-empty or equals. */
const char *error_rule_name(ErrorRuleKind kind);

/* Reads the X of a version X.Y.Z. False if `version` has another form. */
bool graph_version_major(const char *version, uint64_t *major);

#endif
