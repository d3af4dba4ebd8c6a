/* secrets.h: tells the redactor of the credentials that a step meets, before any message or record
 * is made of them. */
#ifndef AAT_FLOW_SECRETS_H
#define AAT_FLOW_SECRETS_H

#include "flow/context.h"

/* Before the request is built: the inputs that the graph marks secret, and a case's own values,
 * which must stay readable even if the API returns them as a `token`. */
void secrets_note_inputs(const StepContext *context, const Value *inputs);

/* Finds the credentials in the response by their names, their schemas and their forms, and sets the
 * attempt's `shown_body`. Returns those that are too like ordinary words to look for elsewhere. */
Map secrets_note_response(const StepContext *context, Attempt *attempt);

/* After extraction. `wordlike` is the result of secrets_note_response. */
void secrets_note_outputs(const StepContext *context, const Value *outputs, const Map *wordlike);

#endif
