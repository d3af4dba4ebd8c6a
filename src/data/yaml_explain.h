/* yaml_explain.h: turns libyaml's syntax errors into messages that name the likely cause. */
#ifndef AAT_DATA_YAML_EXPLAIN_H
#define AAT_DATA_YAML_EXPLAIN_H

#include <yaml.h>

#include "base/error.h"

static inline Location yaml_location(const Source *source, yaml_mark_t mark) {
    return (Location){source, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

/* Adds the error that stopped `parser`. */
void yaml_explain_failure(const yaml_parser_t *parser, const Source *source, Error *error);

/* Adds the error for an unquoted {{placeholder}}, which YAML reads as a mapping. */
void yaml_explain_placeholder(Location location, Error *error);

bool yaml_starts_with_curly_quote(String text);

#endif
