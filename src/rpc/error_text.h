/* error_text.h: tells a refusal from a crash by its words, where the status does not. Many gRPC and
 * GraphQL servers give every error that a handler raises the same code. Pure. */
#ifndef AAT_RPC_ERROR_TEXT_H
#define AAT_RPC_ERROR_TEXT_H

#include "base/string.h"

/* The HTTP status that a message or a code such as NOT_FOUND plainly stands for: 500 for the words
 * of a runtime or a database, a 4xx for those of a refusal, 501 for what is not offered. Else 0. */
int error_text_status(Arena *arena, String text);

/* Whether it is the stock phrase for an exception that the server hides. */
bool error_text_says_internal(Arena *arena, String text);

#endif
