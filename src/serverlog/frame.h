/* frame.h: one line of a stack trace, as Python, Go, Java, Node, Ruby, .NET, PHP or Rust prints it.
 * Pure. */
#ifndef AAT_SERVERLOG_FRAME_H
#define AAT_SERVERLOG_FRAME_H

#include "base/list.h"

typedef enum {
    RUNTIME_PYTHON,
    RUNTIME_GO,
    RUNTIME_JAVA,
    RUNTIME_NODE,
    RUNTIME_RUBY,
    RUNTIME_DOTNET,
    RUNTIME_PHP,
    RUNTIME_RUST,
} Runtime;

typedef struct {
    Runtime runtime;
    String file, function; /* either may be empty */
    uint32_t line;         /* 0 if it is not known */
} Frame;

typedef LIST(Frame) Frames;

/* False if `line` is no frame. The frame borrows from it. Go and Rust name the function on a line
 * of its own, and PHP names the one that is called: the caller sees to those. `rest` gets what
 * follows a Ruby frame, which is the message. */
bool frame_parse(String line, Frame *frame, String *rest);

/* Reads `file:line` or `file:line:column`. */
bool frame_parse_place(String text, Frame *frame);

/* By the file's extension. False for one that none of them has. */
bool runtime_of_file(String file, Runtime *runtime);

#endif
