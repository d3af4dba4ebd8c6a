/* sample_file.h: small valid files of the common types, for uploads. Each carries a text, so that
 * two uploads differ as their texts do. Pure. */
#ifndef AAT_MODEL_SAMPLE_FILE_H
#define AAT_MODEL_SAMPLE_FILE_H

#include "base/buffer.h"

typedef struct {
    const char *extension;
    const char *media_type;
    const char *aliases; /* the words by which a media type or a description may name it */
    const char *marks;   /* a text that opens with this is such a file already; or NULL */
    void (*write)(Buffer *out, String text);
} FileType;

/* These give NULL if there is none. The range of all images gives PNG. */
const FileType *file_type_of_extension(String extension);
const FileType *file_type_of_media(Arena *arena, String media_type);

/* The first that the text names, as in "a PNG or JPEG"; else one of a kind that it names, as in
 * "profilePhoto". */
const FileType *file_type_named_in(Arena *arena, String text);

/* `text` itself if it is such a file already. */
String sample_file(Arena *arena, const FileType *type, String text);

/* `text` if it is a long plain word, and otherwise one that is made from it: a name that is safe to
 * store a file under, and as fresh as `text` is. */
String sample_file_stem(Arena *arena, String text);

#endif
