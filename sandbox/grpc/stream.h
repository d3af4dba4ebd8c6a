/* stream.h: one gRPC call as bytes in and bytes out: message framing and the final status. */
#ifndef AAT_SANDBOX_GRPC_STREAM_H
#define AAT_SANDBOX_GRPC_STREAM_H

#include "grpc/methods.h"

typedef struct {
    Arena *arena; /* its own; the stream lives in it */
    Shop *shop;
    const GrpcMethod *method;
    String api_key;
    Buffer input, output;
    size_t input_used;
    bool finished; /* `status` is final, and `output` will not grow */
    GrpcResult status;
} GrpcStream;

/* End a stream by destroying its arena. */
GrpcStream *grpc_stream_create(Shop *shop);

void grpc_stream_set_header(GrpcStream *stream, String name, String value);

/* Takes request bytes in pieces of any size. `last` marks the end of the request, and after it the
 * stream is finished. */
void grpc_stream_receive(GrpcStream *stream, String bytes, bool last);

#endif
