/* template_body.h: writes the body of a template, with one codec for each encoding. */
#ifndef AAT_INFER_PROJECT_TEMPLATE_BODY_H
#define AAT_INFER_PROJECT_TEMPLATE_BODY_H

#include "infer/project/template_parts.h"

/* Adds `body`, `form` or `multipart` to the request, and any Content-Type to the headers. */
void writer_add_body(const TemplateWriter *writer, const RequestField *body);

#endif
