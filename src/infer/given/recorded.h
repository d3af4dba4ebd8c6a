/* recorded.h: the one form that the calls of every kind of recording are read into. */
#ifndef AAT_INFER_GIVEN_RECORDED_H
#define AAT_INFER_GIVEN_RECORDED_H

#include "model/http.h"

typedef struct {
    const char *operation_id; /* if the file names one; the method and the path are then NULL */
    const char *method;       /* in upper case */
    String origin;            /* as written, such as https://host:8443; may be empty */

    /* Decoded. One whose value only a run of the file would know is written {name}. */
    NameList segments;

    /* Objects of values by name. Null stands for a value that is not known. Each may be NULL. */
    const Value *variables; /* of the path */
    const Value *query, *headers;

    const char *media; /* NULL without a body */
    const Value *body; /* JSON, or a form's fields; NULL for any other */

    int status;          /* 0 if no answer was kept */
    const Value *answer; /* JSON, or NULL */
    size_t series;       /* equal for the calls of one workflow or file */
} RecordedCall;

typedef LIST(RecordedCall) RecordedCalls;

typedef enum { RECORDING_HAR, RECORDING_POSTMAN, RECORDING_ARAZZO } RecordingKind;

typedef struct {
    const char *name; /* the file's path */
    RecordingKind kind;
    String title;
    RecordedCalls calls; /* in order, without pages, assets and calls that failed */
    StringList secrets;  /* the credentials that the file holds outside its calls */
} Recording;

#endif
