/* template_request.h: the compiled request half of a template. Private to src/lang. */
#ifndef AAT_LANG_TEMPLATE_REQUEST_H
#define AAT_LANG_TEMPLATE_REQUEST_H

#include "lang/form.h"
#include "lang/template.h"

typedef struct {
    String name;
    const Text *value;
} TemplateHeader;

struct CompiledRequest {
    const Text *path;             /* NULL for gRPC */
    LIST(TemplateHeader) headers; /* or metadata */
    const Text *body;             /* or the message; NULL if there is none */
    const Form *form;
};

/* How values are escaped in the template's `body`. `content_type` is the header, or NULL. */
TextMode template_body_mode(const Template *template, const Header *content_type);

#endif
