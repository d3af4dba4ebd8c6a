/* template_text.h: writes the request of a call as a template. Pure. */
#ifndef AAT_INFER_PROJECT_TEMPLATE_TEXT_H
#define AAT_INFER_PROJECT_TEMPLATE_TEXT_H

#include "infer/reach/call.h"

/* The template's `request`, with a placeholder for each fill. */
Value *call_request_template(Arena *arena, const Call *call);

#endif
