/* multipart.h: the codec of multipart/form-data bodies. Pure. */
#ifndef AAT_MODEL_MULTIPART_H
#define AAT_MODEL_MULTIPART_H

#include "base/list.h"

typedef struct {
    String name, content;
    String filename; /* no bytes if it is no file; "" is a file without a name */
    String type;     /* may be empty */
    String head;     /* the header lines as they were read. If set, they are written back */
} Part;

typedef LIST(Part) Parts;

typedef struct {
    String boundary;
    Parts parts;
    String before, after; /* what stands outside the first and the last boundary */
} Multipart;

/* A body with a boundary that occurs in no part. The same parts always get the same one, so that a
 * request can be replayed byte for byte. */
Multipart multipart_create(Arena *arena, Parts parts);

/* Borrows both strings. False if the boundary or a part's name is missing, or the body is cut. */
bool multipart_parse(Arena *arena, String content_type, String body, Multipart *parsed);

String multipart_write(Arena *arena, const Multipart *multipart);

#endif
