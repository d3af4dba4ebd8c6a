#include "serverlog/own_code.h"

/* Whose a frame is. An application may be installed like any library, and Java's frames show no
 * path at all, so a package that is not well known may be either. */
typedef enum { ORIGIN_OTHERS, ORIGIN_PACKAGE, ORIGIN_OWN } FrameOwner;

/* Comparing packages takes the square of this. */
#define FRAMES_COMPARED 200

/* Each list has a space before and after every name. */
static const char go_standard[] =
    " archive bufio bytes compress container context crypto database encoding errors fmt hash html "
    "image internal io iter log maps math mime net os path reflect regexp runtime slices sort "
    "strconv strings sync syscall text time unicode ";

static const char go_libraries[] =
    " golang.org google.golang.org gorm.io xorm.io go.uber.org go.opentelemetry.io gopkg.in "
    "github.com/gin-gonic github.com/go-chi github.com/gorilla github.com/labstack "
    "github.com/gofiber github.com/valyala github.com/go-openapi github.com/grpc-ecosystem "
    "github.com/julienschmidt github.com/rs github.com/felixge github.com/jackc github.com/lib ";

static const char java_libraries[] =
    " java javax jakarta jdk sun com.sun kotlin kotlinx scala groovy clojure akka play reactor "
    "org.springframework org.apache.catalina org.apache.coyote org.apache.tomcat "
    "org.apache.commons "
    "org.apache.ibatis org.apache.cxf org.eclipse.jetty org.glassfish org.jboss org.hibernate "
    "org.postgresql org.h2 org.sqlite org.jooq org.xnio com.mysql com.zaxxer com.fasterxml "
    "com.google io.netty io.undertow io.vertx io.quarkus io.smallrye io.micronaut io.micrometer "
    "io.ktor io.javalin io.dropwizard io.grpc io.opentelemetry io.sentry com.codahale ";

static const char dotnet_libraries[] =
    " System Microsoft Newtonsoft Npgsql Dapper MediatR AutoMapper FluentValidation Swashbuckle "
    "Serilog ";

/* Of Python, Node and Ruby. A name covers its plug-ins: express-session, flask_login. */
static const char installed_libraries[] =
    " aiohttp aiosqlite anyio asgiref asyncpg click django exceptiongroup falcon fastapi flask "
    "greenlet gunicorn h11 httpcore httpx jinja2 jsonschema marshmallow opentelemetry psycopg "
    "psycopg2 pydantic pymongo pymysql redis requests rest sanic sentry sqlalchemy starlette "
    "tornado traitlets twisted urllib3 uvicorn uvloop waitress werkzeug yaml bottle celery cheroot "
    "cherrypy connexion daphne eventlet gevent granian "
    "hypercorn litestar pyramid quart webob "
    "@fastify @hapi @koa @nestjs @prisma ajv body-parser compression connect cors express fastify "
    "finalhandler helmet knex koa lodash mongodb mongoose morgan multer mysql mysql2 passport pg "
    "qs raw-body router rxjs sequelize typeorm zod "
    "actionpack actionview activemodel activerecord activesupport grape json puma rack railties "
    "sequel sinatra webrick ";

/* Whether `name` is one of `list`, or starts with one and then one of `separators`. */
static bool is_listed(const char *list, String name, const char *separators) {
    String rest = string_trim(string_of(list));
    for (String entry; string_next_piece(&rest, ' ', &entry);)
        if (string_starts_with(name, entry) &&
            (name.length == entry.length || ascii_is_one_of(name.bytes[entry.length], separators)))
            return true;
    return false;
}

static bool has(String text, const char *part) {
    return string_contains(text, string_of(part));
}

/* What follows the last `marker`. */
static bool after_last(String text, const char *marker, String *after) {
    bool found = false;
    for (size_t at = 0; (at = string_find(text, string_of(marker), at)) != NOT_FOUND; at++) {
        *after = string_slice(text, at + strlen(marker), NOT_FOUND);
        found = true;
    }
    return found;
}

static String first_parts(String text, char separator, size_t count) {
    size_t end = string_find_byte(text, separator, 0);
    while (--count > 0 && end != NOT_FOUND)
        end = string_find_byte(text, separator, end + 1);
    return string_slice(text, 0, end);
}

static FrameOwner origin_of_script(const Frame *frame, String *package) {
    static const char *const stores[] = {"site-packages/", "dist-packages/",  "node_modules/",
                                         "/gems/",         "site-packages\\", "node_modules\\"};
    String file = frame->file, inside;
    for (size_t i = 0; i < COUNT_OF(stores); i++) {
        if (!after_last(file, stores[i], &inside))
            continue;
        *package = first_parts(first_parts(inside, '/', 1), '\\', 1);
        if (is_listed(installed_libraries, *package, "-_."))
            return ORIGIN_OTHERS;
        /* One product: shop-server and @shop/storage. */
        if (frame->runtime == RUNTIME_NODE)
            *package = first_parts(string_slice(*package, has(*package, "@"), NOT_FOUND), '-', 1);
        return ORIGIN_PACKAGE;
    }
    /* A launcher, such as /usr/bin/gunicorn. */
    bool is_launcher = after_last(file, "/bin/", &inside) && !has(inside, ".") && !has(inside, "/");
    bool is_runtime =
        file.length == 0 || file.bytes[0] == '<' || has(file, "/lib/python") ||
        has(file, "/lib64/python") || has(file, "\\Lib\\") || has(file, "/lib/ruby/") ||
        has(file, ") lib/") || string_starts_with(file, STRING("node:")) ||
        (frame->runtime == RUNTIME_NODE && string_starts_with(file, STRING("internal/")));
    return is_launcher || is_runtime ? ORIGIN_OTHERS : ORIGIN_OWN;
}

static FrameOwner origin_of_go(const Frame *frame, String *package) {
    String file = frame->file, inside = file;
    if (string_starts_with(frame->function, STRING("main.")))
        return ORIGIN_OWN;
    if (has(file, "/pkg/mod/") || has(file, "/vendor/") || has(file, "@v"))
        return ORIGIN_OTHERS;
    /* The function has the import path. Failing that, a path may show Go's own tree. */
    bool is_absolute = string_starts_with(file, STRING("/"));
    bool shows_import = !is_absolute || (has(file, "/go") && after_last(file, "/src/", &inside));
    String import = frame->function.length > 0 ? frame->function
                    : shows_import             ? inside
                                               : STRING("");
    if (is_listed(go_standard, import, "./") || is_listed(go_libraries, import, "/"))
        return ORIGIN_OTHERS;
    *package = first_parts(inside, '/', 3);
    return shows_import && has(first_parts(inside, '/', 1), ".") && has(inside, "/")
               ? ORIGIN_PACKAGE
               : ORIGIN_OWN;
}

static FrameOwner origin_of_java(const Frame *frame, String *package) {
    String name = frame->function, head, shaded;
    /* A fat jar moves its libraries under a prefix: shop.org.eclipse.jetty. */
    string_cut(name, '.', &head, &shaded);
    if (frame->line == 0 || is_listed(java_libraries, name, ".") ||
        (head.length > 3 &&
         (is_listed(java_libraries, shaded, ".") || is_listed(" com org ", shaded, "."))))
        return ORIGIN_OTHERS;
    /* Only a reversed domain has a second part that says whose it is. */
    *package = first_parts(name, '.', head.length <= 3 ? 2 : 1);
    return head.length > 0 && ascii_lower(head.bytes[0]) != head.bytes[0] ? ORIGIN_OWN
                                                                          : ORIGIN_PACKAGE;
}

static FrameOwner origin_of(const Frame *frame, String *package) {
    String file = frame->file;
    switch (frame->runtime) {
    case RUNTIME_PYTHON:
    case RUNTIME_NODE:
    case RUNTIME_RUBY:
        return origin_of_script(frame, package);
    case RUNTIME_GO:
        return origin_of_go(frame, package);
    case RUNTIME_JAVA:
        return origin_of_java(frame, package);
    case RUNTIME_DOTNET:
        /* Libraries come without symbols, or with paths that start at /_/. */
        *package = first_parts(frame->function, '.', 1);
        if (is_listed(dotnet_libraries, frame->function, ".") || !has(frame->function, "."))
            return ORIGIN_OTHERS;
        return file.length > 0 && !string_starts_with(file, STRING("/_/")) ? ORIGIN_OWN
                                                                           : ORIGIN_PACKAGE;
    case RUNTIME_PHP:
        return file.length == 0 || has(file, "/vendor/") || has(file, "/usr/share/php/")
                   ? ORIGIN_OTHERS
                   : ORIGIN_OWN;
    case RUNTIME_RUST:
        return has(file, "/rustc/") || has(file, "cargo/registry/") || has(file, "cargo/git/") ||
                       has(file, "/rustlib/") || string_starts_with(file, STRING("library/"))
                   ? ORIGIN_OTHERS
                   : ORIGIN_OWN;
    }
    return ORIGIN_OTHERS;
}

/* A request passes through more frames of the application than of any one middleware. Python's and
 * Ruby's libraries often go deeper still, so there it is the outermost package with several, or the
 * one that caught the exception. */
static size_t most_likely(const String *packages, const Frames *frames) {
    Runtime runtime = frames->items[0].runtime;
    bool takes_outermost = runtime == RUNTIME_PYTHON || runtime == RUNTIME_RUBY;
    size_t best = NOT_FOUND, most = 0;
    for (size_t i = FRAMES_COMPARED; i-- > 0;) {
        size_t count = 0, innermost = i;
        for (size_t j = i + 1; packages[i].length > 0 && j-- > 0;) {
            count += string_equal(packages[i], packages[j]);
            innermost = string_equal(packages[i], packages[j]) ? j : innermost;
        }
        if (takes_outermost && (count >= 3 || (count > 0 && i + 1 == frames->count)))
            return innermost;
        if (count > 0 && count >= most) {
            most = count;
            best = innermost;
        }
    }
    return best;
}

size_t own_code_find(const Frames *frames) {
    String packages[FRAMES_COMPARED] = {0};
    for (size_t i = 0; i < frames->count; i++) {
        String package = {0};
        FrameOwner origin = origin_of(&frames->items[i], &package);
        if (origin == ORIGIN_OWN)
            return i;
        if (origin == ORIGIN_PACKAGE && i < FRAMES_COMPARED)
            packages[i] = package;
    }
    return frames->count > 0 ? most_likely(packages, frames) : NOT_FOUND;
}
