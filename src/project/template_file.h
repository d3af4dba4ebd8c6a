/* template_file.h: reads template files into compiled Templates. */
#ifndef AAT_PROJECT_TEMPLATE_FILE_H
#define AAT_PROJECT_TEMPLATE_FILE_H

#include "lang/template.h"
#include "project/decode.h"

/* A Template: the keys under `request`. */
extern const Shape template_request_shape;

/* Adds a template to `templates` under its adapter, unless it has errors or the name is taken.
 * Multipart files must be inside `project_directory`. */
bool templates_add(Arena *arena, const Value *document, const char *project_directory,
                   Map *templates, Error *error);

/* The same for each YAML file directly in `directory`. */
bool templates_load(Arena *arena, const char *directory, const char *project_directory,
                    Map *templates, Error *error);

#endif
