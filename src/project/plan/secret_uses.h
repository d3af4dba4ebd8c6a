/* secret_uses.h: what a plan uses as a credential, worked out before it runs. So a token is hidden
 * in the record of the step that obtains it, whatever the API calls it.
 *
 * An input is secret if the graph says so, if its name does, or if its template puts it where a
 * credential goes. Then so is whatever feeds it. */
#ifndef AAT_PROJECT_PLAN_SECRET_USES_H
#define AAT_PROJECT_PLAN_SECRET_USES_H

#include "model/secrets.h"
#include "project/plan/instance.h"

typedef struct {
    const char *node; /* NULL for the output of that name on any node */
    const char *output;
    const char *field; /* the one in each element that is secret; NULL for all of the output */
} SecretOutput;

typedef LIST(SecretOutput) SecretOutputs;

/* The outputs that feed secret inputs. Borrows from `instance`. */
SecretOutputs plan_secret_outputs(Arena *arena, const PlanInstance *instance);

/* Adds the secrets that the user wrote for the plan: its auth block and headers, the literals and
 * variables that feed secret inputs, and the credentials written into its templates. */
void secrets_add_plan(const Secrets *secrets, const PlanInstance *instance);

/* The same for a node's defaults and template alone. */
void secrets_add_node(const Secrets *secrets, const Project *project, const Node *node);

/* Adds each string and number in `value`. Unless it `is_declared` secret, a small number is passed
 * over, since hiding every 7 would hide IDs and protect nothing. */
void secrets_add_value(const Secrets *secrets, SecretKind kind, const Value *value,
                       bool is_declared);

#endif
