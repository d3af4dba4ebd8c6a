/* The plain forms are as CPython 3.11, Go 1.19 and 1.25, OpenJDK 17, Node 20, Ruby 4.0, .NET, PHP
 * and Rust printed them, with shorter paths. */
#include "serverlog/scanner.h"

#include "base/random.h"
#include "unit.h"

typedef struct {
    const char *name, *log;
    const char
        *traces; /* each as "type|message|location|function", with ~ before one that is no crash */
} Row;

#define PYTHON_HEAD "Traceback (most recent call last):\n"
#define PACKAGES "/venv/lib/python3.11/site-packages/"

static const Row rows[] = {
    {"python",
     "ERROR in app: Exception on /carts [POST]\n" PYTHON_HEAD "  File \"" PACKAGES
     "flask/app.py\", line 880, in dispatch\n    rv = self.go()\n"
     "  File \"/app/cart.py\", line 12, in total\n    return json.loads(x)[\"k\"]\n    ~~~^^^\n"
     "  File \"/usr/lib/python3.11/json/decoder.py\", line 3, in decode\n    x\nKeyError: 'k'\n",
     "KeyError|'k'|/app/cart.py:12|total"},
    {"python, installed and indented",
     "    " PYTHON_HEAD "      File \"" PACKAGES "tornado/web.py\", line 1887, in _execute\n"
     "      File \"" PACKAGES "notes/auth.py\", line 74, in inner\n"
     "      File \"" PACKAGES "notes/files.py\", line 78, in copy\n        x\n"
     "      File \"" PACKAGES "helper/io.py\", line 5, in put\n    OSError\n",
     "OSError||" PACKAGES "notes/files.py:78|copy"},
    {"python, installed, with a library that goes deeper",
     PYTHON_HEAD "  File \"" PACKAGES "flask/app.py\", line 1, in run\n"
                 "  File \"" PACKAGES "meter/wrap.py\", line 1, in call\n"
                 "  File \"" PACKAGES "notes/a.py\", line 1, in a\n  File \"" PACKAGES
                 "notes/a.py\", line 2, in b\n"
                 "  File \"" PACKAGES "notes/a.py\", line 3, in c\n  File \"" PACKAGES
                 "sign/s.py\", line 1, in d\n"
                 "  File \"" PACKAGES "sign/s.py\", line 2, in e\n  File \"" PACKAGES
                 "sign/s.py\", line 3, in f\n"
                 "  File \"" PACKAGES "sign/s.py\", line 4, in g\nKeyError: 1\n",
     "KeyError|1|" PACKAGES "notes/a.py:3|c"},
    {"python, wrapped by a library",
     PYTHON_HEAD
     "  File \"" PACKAGES "sqlalchemy/base.py\", line 9, in run\n"
     "sqlite3.OperationalError: locked\n\n"
     "The above exception was the direct cause of the following exception:\n\n" PYTHON_HEAD
     "  File \"/app/db.py\", line 4, in save\n  File \"" PACKAGES
     "sqlalchemy/base.py\", line 9, in run\nsqlalchemy.exc.OperationalError: (x) locked\n[SQL: "
     "y]\n",
     "sqlite3.OperationalError|locked|/app/db.py:4|save"},
    {"python, a handler that crashes",
     PYTHON_HEAD
     "  File \"/app/a.py\", line 2, in f\n    cache[k]\nKeyError: 1\n\n"
     "During handling of the above exception, another exception occurred:\n\n" PYTHON_HEAD
     "  File \"/app/a.py\", line 4, in f\n    1 / 0\nZeroDivisionError: division by zero\n",
     "ZeroDivisionError|division by zero|/app/a.py:4|f"},
    {"python, a handler that refuses",
     PYTHON_HEAD
     "  File \"/app/a.py\", line 2, in f\n    int(k)\nValueError: k\n\n"
     "During handling of the above exception, another exception occurred:\n\n" PYTHON_HEAD
     "  File \"/app/a.py\", line 4, in f\n    raise HTTPError(400)\ntornado.web.HTTPError: 400\n",
     "~ValueError|k|/app/a.py:2|f"},
    {"python, a group",
     "  + Exception Group " PYTHON_HEAD "  |   File \"/app/main.py\", line 5, in serve\n"
     "  |     async with group:\n  | ExceptionGroup: unhandled errors (1 sub-exception)\n"
     "  +-+---------------- 1 ----------------\n    | " PYTHON_HEAD
     "    |   File \"/app/a.py\", line 3, in f\n    |     g()\n    | ValueError: a\n"
     "    +------------------------------------\n",
     "ValueError|a|/app/a.py:3|f"},
    {"python, twice in a row",
     PYTHON_HEAD "  File \"a.py\", line 1, in f\nA: x\n" PYTHON_HEAD
                 "  File \"a.py\", line 2, in g\nB: y\n",
     "A|x|a.py:1|f B|y|a.py:2|g"},
    {"go, net/http with trimmed paths",
     "2027/01/01 09:53:00 http: panic serving 127.0.0.1:58386: no such shelf\n"
     "goroutine 136 [running]:\nnet/http.(*conn).serve.func1()\n\tnet/http/server.go:1850 +0xbf\n"
     "panic({0xf85960, 0x1a9f860})\n\truntime/panic.go:890 +0x262\n"
     "example.org/acme/shop/api.(*API).post(0xc00015c420, {0xc0009dac00?, 0x1})\n"
     "\texample.org/acme/shop/api/api.go:296 +0x16b\ncreated by net/http.(*Server).Serve\n"
     "\tnet/http/server.go:3102 +0x4db\n",
     "panic|no such "
     "shelf|example.org/acme/shop/api/api.go:296|example.org/acme/shop/api.(*API).post"},
    {"go, fatal, with other goroutines",
     "panic: runtime error: index out of range [3]\n[signal SIGSEGV: code=0x1]\n\n"
     "goroutine 18 [running]:\nsort.Sort({0x0, 0x0})\n\t/usr/local/go/src/sort/sort.go:43 +0x1e\n"
     "main.list(...)\n\t/src/main.go:31\n\ngoroutine 1 [IO wait]:\nmain.main()\n\t/src/main.go:9 "
     "+0x1\n",
     "panic|runtime error: index out of range [3]|/src/main.go:31|main.list"},
    {"go, recovered twice and without functions",
     "2027/01/01 09:53:54 web/page.go:25:RenderPanicPage() [E] PANIC: runtime error: nil\n"
     "/env/go/src/runtime/panic.go:783 (0x4857f1)\n/work/web/logger.go:116 (0x1829184)\n"
     "/env/go/src/runtime/panic.go:262 (0x487f18)\n/env/go/src/runtime/signal_unix.go:925 "
     "(0x487ee8)\n"
     "/go/pkg/mod/example.org/lib@v1.2.0/x.go:1 (0x1)\n/work/git/commit.go:37 (0xed76a5)\n",
     "panic|runtime error: nil|/work/git/commit.go:37|"},
    {"java, with a cause",
     "Exception in thread \"main\" java.lang.IllegalStateException: wrapped\nsecond line\n"
     "\tat com.acme.Api.post(Api.java:1)\n\tSuppressed: java.io.IOException: x\n"
     "\t\tat com.acme.Pool.close(Pool.java:7)\n"
     "Caused by: java.lang.NumberFormatException: For input string: \"x\"\n"
     "\tat java.base/java.lang.Integer.parseInt(Integer.java:668)\n"
     "\tat com.acme.cart.Cart$Line.total(Cart.java:12) ~[shop.jar:1.0]\n"
     "\tat java.base/jdk.internal.reflect.Accessor.invoke0(Native Method)\n"
     "\tat shop.org.eclipse.jetty.Holder.handle(Holder.java:764)\n\t... 12 more\n",
     "java.lang.NumberFormatException|For input string: \"x\"|com/acme/cart/Cart.java:12|"
     "com.acme.cart.Cart$Line.total"},
    {"node",
     "TypeError [ERR_INVALID_ARG_VALUE]: The argument is bad\n    at open "
     "(node:internal/fs/promises:636:10)\n"
     "    at async Store.get (file:///app/store.mjs:123:67)\n    at async Promise.all (index 0) "
     "{\n  code: 1\n}\n",
     "TypeError|The argument is bad|/app/store.mjs:123|Store.get"},
    {"node, with a cause",
     "Error: outer\n    at f (/app/a.js:1:20)\n    ... 5 lines matching cause stack trace ...\n"
     "    at node:internal/main:51:3 {\n  [cause]: TypeError: in\n      at /app/b.js:2:45\n}\n",
     "TypeError|in|/app/b.js:2|"},
    {"node, a body that does not parse",
     "\033[31mSyntaxError: Unexpected end\033[0m\n    at JSON.parse (<anonymous>)\n"
     "    at parse (/app/node_modules/body-parser/json.js:92:19)\n",
     "~SyntaxError|Unexpected end|/app/node_modules/body-parser/json.js:92|parse"},
    {"ruby, uncaught",
     "app.rb:2:in 'Cart#n': undefined method 'size' for nil (NoMethodError)\n\n  x.size\n   ^^^^^\n"
     "\tfrom app.rb:4:in '<main>'\n",
     "NoMethodError|undefined method 'size' for nil|app.rb:2|Cart#n"},
    {"ruby, logged",
     "E, [2027-01-01T10:40:55.869268 #15255] ERROR -- : divided by 0 (ZeroDivisionError)\n"
     "/usr/lib/ruby/4.0.0/json/common.rb:353:in 'JSON.parse'\napp.rb:2:in 'Cart#total'\n",
     "ZeroDivisionError|divided by 0|app.rb:2|Cart#total"},
    {"ruby, in the manner of Rails",
     "NoMethodError (undefined method `x' for nil):\n  \nrack (3.0.8) lib/rack.rb:1:in `call'\n"
     "app/controllers/carts_controller.rb:5:in `show'\n",
     "NoMethodError|undefined method `x' for nil|app/controllers/carts_controller.rb:5|show"},
    {".net",
     "Unhandled exception. System.InvalidOperationException: wrapped\n"
     " ---> System.FormatException: The input string 'x' was not in a correct format.\n"
     "   at System.Number.ThrowFormatException[TChar](ReadOnlySpan`1 value)\n"
     "   at Shop.Cart.T() in /app/P.cs:line 7\n   --- End of inner exception stack trace ---\n"
     "   at Shop.Cart.Main() in /app/P.cs:line 1\n",
     "System.FormatException|The input string 'x' was not in a correct "
     "format.|/app/P.cs:7|Shop.Cart.T"},
    {".net, without symbols",
     "      System.NullReferenceException: Object reference not set\n         at "
     "Shop.Cart.Total(Int32 id)\n"
     "         at lambda_method2(Closure, Object)\n",
     "System.NullReferenceException|Object reference not set|Shop.Cart.Total|Shop.Cart.Total"},
    {"php",
     "PHP Fatal error:  Uncaught DivisionByZeroError: Division by zero in /app/vendor/m.php:2\n"
     "Stack trace:\n#0 /app/cart.php(8): divide(1, 0)\n#1 /app/index.php(3): Cart->n()\n#2 "
     "{main}\n\n"
     "Next RuntimeException: wrapped in /app/cart.php:9\nStack trace:\n#0 /app/index.php(3): "
     "Cart->n()\n"
     "#1 {main}\n  thrown in /app/cart.php on line 9\n",
     "DivisionByZeroError|Division by zero|/app/cart.php:8|Cart->n"},
    {"php, in the manner of Laravel",
     "[2027-01-01 10:00:00] local.ERROR: no {\"exception\":\"[object] (TypeError(code: 0): no at "
     "/app/Cart.php:12)\n[stacktrace]\n#0 /app/vendor/r.php(5): Cart->total()\n",
     "TypeError|no|/app/Cart.php:12|Cart->total"},
    {"rust",
     "thread '<unnamed>' (15398) panicked at src/m.rs:1:26:\nindex out of bounds\nnote: run with\n",
     "panic|index out of bounds|src/m.rs:1|"},
    {"rust, in the standard library",
     "thread 'w' panicked at /rustc/5980/library/core/src/time.rs:1181:31:\noverflow\nstack "
     "backtrace:\n"
     "   0: core::panicking::panic_fmt\n             at "
     "/rustc/5980/library/core/src/panicking.rs:80:14\n"
     "   1: m::main::{{closure}}\n             at ./m.rs:2:99\nnote: Some details are omitted\n",
     "panic|overflow|m.rs:2|m::main::{{closure}}"},
    {"rust, before 1.73", "thread 'main' panicked at 'no, never', src/a.rs:4:5\n",
     "panic|no, never|src/a.rs:4|"},
    {"a stack in JSON",
     "{\"level\":50,\"err\":{\"type\":\"TypeError\",\"message\":\"no\",\"stack\":\"TypeError: "
     "no\\n    at f "
     "(/app/a.js:1:2)\"},\"msg\":\"failed\"}\n",
     "TypeError|no|/app/a.js:1|f"},
    {"a Go error in JSON",
     "{\"msg\":\"failed\",\"error\":\"no "
     "rows\",\"stacktrace\":\"main.f\\n\\t/app/a.go:3\\nmain.g\\n\\t/app/a.go:9\"}\n",
     "~|no rows|/app/a.go:3|main.f"},
    {"a list of lines in JSON",
     "{\"context\":{\"exception\":{\"class\":\"TypeError\",\"message\":\"no\",\"file\":\"/app/"
     "C.php:3\","
     "\"trace\":[\"/app/vendor/r.php:5\"]}}}\n",
     "TypeError|no|/app/C.php:3|"},
    {"a list of frames in JSON",
     "{\"exception\":[{\"exc_type\":\"KeyError\",\"exc_value\":\"1\",\"frames\":[{\"filename\":\"/"
     "app/a.py\","
     "\"lineno\":1,\"name\":\"f\"},{\"filename\":\"/app/b.py\",\"lineno\":2,\"name\":\"g\"}]}]}\n",
     "KeyError|1|/app/b.py:2|g"},
    {"logfmt",
     "level=error msg=\"panic: boom\\ngoroutine 1 [running]:\\nmain.f()\\n\\t/app/a.go:3 +0x1\"\n",
     "panic|boom|/app/a.go:3|main.f"},
    {"no trace",
     "at 10:22:48\nError: only a message\nts=1 caller=api.go:348 level=error\n#1 fan (of): x\n"
     "  File \"a.py\", line 1, in f\nat least one label: 3\n{\"msg\":\"two\\nlines\"}\n",
     ""},
};

static void write_trace(void *state, const Trace *trace, uint64_t stamp) {
    (void)stamp;
    Buffer *out = state;
    buffer_format(out, "%s%s%s|%s|%s|%s", out->length > 0 ? " " : "", trace->is_crash ? "" : "~",
                  trace->type.bytes, trace->message.bytes, trace_location(out->arena, trace).bytes,
                  trace->site.function.bytes);
}

/* Nothing after it ends the last trace. */
static void write_last_trace(Scanner *scanner, Buffer *out) {
    Trace last;
    scanner_feed(scanner, STRING("\n"), 1);
    if (scanner_peek(out->arena, scanner, 0, &last))
        write_trace(out, &last, 1);
}

/* With `random`, in pieces of any size. */
static const char *traces_of(Arena *arena, String log, Random *random) {
    Buffer out = {.arena = arena};
    Scanner *scanner = scanner_create(arena, write_trace, &out);
    for (size_t at = 0, size; at < log.length; at += size) {
        size = random ? 1 + random_below(random, 40) : log.length;
        scanner_feed(scanner, string_slice(log, at, at + size), 1);
    }
    write_last_trace(scanner, &out);
    return buffer_text(&out);
}

TEST(finds_the_exception_and_the_applications_frame) {
    size_t wrong = 0;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *found = traces_of(arena, string_of(rows[i].log), NULL);
        if (!text_equal(found, rows[i].traces) && ++wrong)
            print_error("%s: %s\n", rows[i].name, found);
    }
    assert_int_equal(wrong, 0);
}

static String wrapped(Arena *arena, const char *log, size_t style) {
    static const char *const prefixes[] = {"", "web-1  | ",
                                           "2027-01-01T10:00:00.123456789Z stderr F ",
                                           "Jan 01 10:00:00 box shop[12]: "};
    Buffer out = {.arena = arena};
    String rest = string_of(log);
    rest.length--;
    for (String line; string_next_piece(&rest, '\n', &line);) {
        if (style < COUNT_OF(prefixes)) {
            buffer_add_text(&out, prefixes[style]);
            buffer_add(&out, line);
        } else {
            buffer_add_text(&out, "{\"log\":");
            json_write_string(&out, string_concat(arena, line, STRING("\n")), JSON_COMPACT);
            buffer_add_text(&out, "}");
        }
        buffer_add_text(&out, style == 0 ? "\r\n" : "\n");
    }
    return buffer_string(&out);
}

TEST(neither_wrapping_nor_neighbours_nor_pieces_change_a_trace) {
    Random random = random_create(17);
    for (size_t round = 0; round < 1500; round++) {
        const Row *first = &rows[random_below(&random, COUNT_OF(rows) - 1)];
        const Row *second = &rows[random_below(&random, COUNT_OF(rows) - 1)];
        const char *log =
            text_format(arena, "%s[10:00:01] GET /carts 200\n%s", first->log, second->log);
        size_t style = random_below(&random, 5);
        const char *found = traces_of(arena, wrapped(arena, log, style), &random);
        if (!text_equal(found, text_format(arena, "%s %s", first->traces, second->traces)))
            fail_msg("%s, then %s, in style %zu: %s", first->name, second->name, style, found);
        arena_reset(arena);
    }
}

TEST(a_whole_trace_may_be_one_string_of_a_record) {
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (rows[i].log[0] == '{' || text_equal(rows[i].name, "logfmt"))
            continue;
        Value *record = value_object(arena);
        value_add_text(arena, record, "level", "error");
        value_add_text(arena, record, "exc_info", rows[i].log);
        assert_string_equal(traces_of(arena, json_encode(arena, record), NULL), rows[i].traces);
    }
}

static void keep_trace(void *state, const Trace *trace, uint64_t stamp) {
    (void)stamp;
    *(Trace *)state = (Trace){.key = trace->key, .lasting_key = trace->lasting_key};
}

static Trace keys_of(Arena *arena, int line, const char *function, const char *exception) {
    Trace trace = {0};
    Scanner *scanner = scanner_create(arena, keep_trace, &trace);
    scanner_feed(scanner,
                 string_format(arena, PYTHON_HEAD "  File \"/app/a.py\", line %d, in %s\n%s\n",
                               line, function, exception),
                 1);
    scanner_peek(arena, scanner, 0, &trace);
    return trace;
}

TEST(a_site_is_a_line_and_lasts_as_a_function) {
    Trace first = keys_of(arena, 3, "f", "ValueError: bad size: abc");
    Trace other_value = keys_of(arena, 3, "f", "ValueError: bad size: xyz");
    Trace shifted = keys_of(arena, 9, "f", "ValueError: bad size: abc");
    assert_true(first.key == other_value.key && first.lasting_key == other_value.lasting_key);
    assert_true(first.key != shifted.key && first.lasting_key == shifted.lasting_key);
    assert_true(first.lasting_key !=
                keys_of(arena, 3, "g", "ValueError: bad size: abc").lasting_key);
}

TEST(an_endless_line_or_trace_is_bounded) {
    Buffer out = {.arena = arena};
    Scanner *scanner = scanner_create(arena, write_trace, &out);
    scanner_feed(scanner, STRING("Error: "), 1);
    scanner_feed(scanner, string_repeat(arena, STRING("x"), 3 * MEGABYTE), 1);
    scanner_feed(scanner, string_repeat(arena, STRING("\n    at f (/app/a.js:1:2)"), 5000), 1);
    write_last_trace(scanner, &out);
    assert_string_equal(
        buffer_text(&out),
        text_format(arena, "Error|%s|/app/a.js:1|f", string_repeat(arena, STRING("x"), 400).bytes));
}

RUN_TESTS(CASE(finds_the_exception_and_the_applications_frame),
          CASE(neither_wrapping_nor_neighbours_nor_pieces_change_a_trace),
          CASE(a_whole_trace_may_be_one_string_of_a_record),
          CASE(a_site_is_a_line_and_lasts_as_a_function), CASE(an_endless_line_or_trace_is_bounded))
