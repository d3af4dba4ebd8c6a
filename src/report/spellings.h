/* spellings.h: the ways in which a secret may be written by the time that it comes back. Pure. */
#ifndef AAT_REPORT_SPELLINGS_H
#define AAT_REPORT_SPELLINGS_H

#include "base/list.h"

/* Both append, and may repeat a spelling or the secret itself. */

/* Escaped for a URL, JSON, HTML or a message of ours. Nothing for a secret that none would change.
 */
void spellings_add_escaped(Arena *arena, String secret, StringList *spellings);

/* In base64, in hexadecimal and in another case. */
void spellings_add_recoded(Arena *arena, String secret, StringList *spellings);

#endif
