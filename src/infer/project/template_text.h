/* template_text.h: writes an operation's tree of fields as the `request` of a template. Every
 * request that comes from a spec is written here. Pure. */
#ifndef AAT_INFER_PROJECT_TEMPLATE_TEXT_H
#define AAT_INFER_PROJECT_TEMPLATE_TEXT_H

#include "infer/reach/call.h"

/* With a placeholder for each fill, in the encoding of the call's `content_type` if it has one. */
Value *call_request_template(Arena *arena, const Call *call);

/* For a flat tree: with a placeholder for every input, and a block around each optional one. */
Value *open_request_template(Arena *arena, const Operation *operation);

#endif
