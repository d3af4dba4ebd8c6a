/* uri_syntax.h: the grammars of RFC 3986 (URI), 3987 (IRI) and 6570 (URI template). */
#ifndef AAT_OPENAPI_SCHEMA_URI_SYNTAX_H
#define AAT_OPENAPI_SCHEMA_URI_SYNTAX_H

#include "base/string.h"

bool syntax_is_uri(String text);
bool syntax_is_uri_reference(String text);
bool syntax_is_iri(String text);
bool syntax_is_iri_reference(String text);
bool syntax_is_uri_template(String text);

#endif
