/* transfer_options.h: tells libcurl what to send, and where. Internal to `wire`. */
#ifndef AAT_WIRE_TRANSFER_OPTIONS_H
#define AAT_WIRE_TRANSFER_OPTIONS_H

#include <curl/curl.h>

#include "wire/transfer.h"

/* Replaces all that an earlier transfer set. `easy` borrows from `arena` and from `transfer`. */
void transfer_set_options(Arena *arena, CURL *easy, const Transfer *transfer);

/* The part of that which a bare connection needs. */
void transfer_set_proxy(Arena *arena, CURL *easy, const Address *address);

#endif
