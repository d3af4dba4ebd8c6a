/* channel_failure.h: says in our words why libcurl did not finish a transfer. Internal to `wire`.
 */
#ifndef AAT_WIRE_CHANNEL_FAILURE_H
#define AAT_WIRE_CHANNEL_FAILURE_H

#include <curl/curl.h>

#include "wire/receiver.h"

/* What is known of one go at a transfer. */
typedef struct {
    CURLcode code;
    char detail[CURL_ERROR_SIZE];
    long system_error;
    int sends;            /* how often libcurl set out to send the request; only the first is let */
    bool reset_on_resend; /* its reason for sending again was a reset */
} TransferOutcome;

/* Whether the detail has these words, in any case. */
bool outcome_mentions(const TransferOutcome *outcome, const char *words);

Exchange outcome_explain(Arena *arena, const TransferOutcome *outcome, const Transfer *transfer,
                         const Receiver *receiver);

#endif
