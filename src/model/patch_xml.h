/* patch_xml.h: patches to an XML body. Pure. */
#ifndef AAT_MODEL_PATCH_XML_H
#define AAT_MODEL_PATCH_XML_H

#include "data/xml.h"
#include "model/patch.h"

/* Applies a PATCH_XML. Only the tags and elements that it names are written anew. */
bool patch_xml(Arena *arena, Request *request, const Patch *patch, Error *error);

/* Adds the patches that turn one document into another, and that touch nothing else: what they
 * leave may hold an ID that differs from setup to setup. */
void patches_between_xml(Arena *arena, const XmlElement *old, const XmlElement *changed,
                         Patches *patches);

#endif
