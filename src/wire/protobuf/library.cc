#include "wire/protobuf/library.h"

#include <google/protobuf/any.pb.h>
#include <google/protobuf/api.pb.h>
#include <google/protobuf/compiler/importer.h>
#include <google/protobuf/duration.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/empty.pb.h>
#include <google/protobuf/field_mask.pb.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/timestamp.pb.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver_util.h>
#include <google/protobuf/wrappers.pb.h>

#include <climits>
#include <cstdlib>
#include <memory>
#include <set>

// Version 22 moved to Abseil, and got a new JSON converter.
#define WITH_ABSEIL (GOOGLE_PROTOBUF_VERSION >= 4022000)

#if WITH_ABSEIL
#include <absl/log/globals.h>
#endif

namespace protobuf = google::protobuf;

namespace {

#if WITH_ABSEIL
namespace outcome = absl;
using Text = absl::string_view;
#define RECORD_ERROR RecordError
#else
namespace outcome = protobuf::util;
using Text = const std::string &;
#define RECORD_ERROR AddError
#endif

// The library would otherwise print its complaints on stderr.
bool silence_library() {
#if WITH_ABSEIL
    absl::SetMinLogLevel(absl::LogSeverityAtLeast::kInfinity);
#else
    protobuf::SetLogHandler(nullptr);
#endif
    return true;
}

// A descriptor's name. Where the library gives a view, it stores a NUL behind it, but makes no
// promise to go on doing so.
const char *terminated(Text name) {
    if (name.data()[name.size()] != '\0')
        std::abort();
    return name.data();
}

const char type_url_prefix[] = "type.googleapis.com";
const int any_nesting_limit = 8;

// The host, in the shape of the library's interfaces. After the seal it knows and reports nothing.
struct Sources final : protobuf::compiler::SourceTree, protobuf::compiler::MultiFileErrorCollector {
    ProtobufHost host{};
    size_t files = 0;

    // False, after reporting it once, if the file is one too many.
    bool count_file(Text name) {
        if (++files == PROTOBUF_FILE_LIMIT + 1)
            RECORD_ERROR(name, -1, 0,
                         "there are more files than the limit of " +
                             std::to_string(PROTOBUF_FILE_LIMIT));
        return files <= PROTOBUF_FILE_LIMIT;
    }

    protobuf::io::ZeroCopyInputStream *Open(Text name) override {
        size_t length = 0;
        const char *text = host.read_source
                               ? host.read_source(host.state, std::string(name).c_str(), &length)
                               : nullptr;
        return text && count_file(name)
                   ? new protobuf::io::ArrayInputStream(text, static_cast<int>(length))
                   : nullptr;
    }

    void RECORD_ERROR(Text file, int line, int column, Text message) override {
        if (host.report)
            host.report(host.state, std::string(file).c_str(), line + 1, column + 1,
                        std::string(message).c_str());
    }
};

// Naming each well-known type keeps its descriptor in a statically linked program.
const protobuf::DescriptorPool &well_known_pool() {
    protobuf::LinkMessageReflection<protobuf::Any>();
    protobuf::LinkMessageReflection<protobuf::Api>();
    protobuf::LinkMessageReflection<protobuf::Duration>();
    protobuf::LinkMessageReflection<protobuf::Empty>();
    protobuf::LinkMessageReflection<protobuf::FieldMask>();
    protobuf::LinkMessageReflection<protobuf::Struct>();
    protobuf::LinkMessageReflection<protobuf::Timestamp>();
    protobuf::LinkMessageReflection<protobuf::BoolValue>();
    return *protobuf::DescriptorPool::generated_pool();
}

// protoc leaves no option as text in a descriptor, and the library would parse one at any depth.
void drop_options_in_text(protobuf::Message *message) {
    const protobuf::Reflection *access = message->GetReflection();
    std::vector<const protobuf::FieldDescriptor *> fields;
    access->ListFields(*message, &fields);
    for (const protobuf::FieldDescriptor *field : fields) {
        if (field->message_type() == protobuf::UninterpretedOption::descriptor())
            access->ClearField(message, field);
        else if (field->message_type() && !field->is_repeated())
            drop_options_in_text(access->MutableMessage(message, field));
        else if (field->message_type())
            for (int i = 0; i < access->FieldSize(*message, field); i++)
                drop_options_in_text(access->MutableRepeatedMessage(message, field, i));
    }
}

const protobuf::Descriptor *unwrap(const ProtobufMessage *message) {
    return reinterpret_cast<const protobuf::Descriptor *>(message);
}

const ProtobufMessage *wrap(const protobuf::Descriptor *message) {
    return reinterpret_cast<const ProtobufMessage *>(message);
}

} // namespace

struct ProtobufPool {
    Sources sources;
    protobuf::DescriptorPoolDatabase well_known{well_known_pool()};
    protobuf::compiler::SourceTreeDescriptorDatabase parsed{&sources, &well_known};
    protobuf::SimpleDescriptorDatabase compiled;
    protobuf::MergedDescriptorDatabase files{&compiled, &parsed};
    protobuf::DescriptorPool types{&files, parsed.GetValidationErrorCollector()};
    mutable protobuf::DynamicMessageFactory factory{&types};

    const ProtobufPool *fallback = nullptr;
    std::vector<std::string> added;
    std::set<std::string> imports, named_missing;
    std::vector<const protobuf::MethodDescriptor *> methods;

    bool add(protobuf::FileDescriptorProto &file) {
        protobuf::FileDescriptorProto known;
        if (compiled.FindFileByName(file.name(), &known) || !sources.count_file(file.name()))
            return true;
        drop_options_in_text(&file);
        added.push_back(file.name());
        imports.insert(file.dependency().begin(), file.dependency().end());
        // The database refuses a file that repeats another's symbol; the seal then reports it.
        compiled.Add(file);
        return !file.name().empty();
    }

    void collect_methods(const protobuf::FileDescriptor *file,
                         std::set<const protobuf::FileDescriptor *> *seen) {
        if (!file || !seen->insert(file).second)
            return;
        for (int service = 0; service < file->service_count(); service++)
            for (int method = 0; method < file->service(service)->method_count(); method++)
                methods.push_back(file->service(service)->method(method));
        for (int import = 0; import < file->dependency_count(); import++)
            collect_methods(file->dependency(import), seen);
    }
};

namespace {

std::string name_in(const std::string &url) {
    return url.substr(url.rfind('/') + 1);
}

// Under any URL prefix, in a pool, its fallback and the well-known types.
const protobuf::Descriptor *find_message(const ProtobufPool *pool, const std::string &url) {
    for (; pool; pool = pool->fallback)
        if (const protobuf::Descriptor *message = pool->types.FindMessageTypeByName(name_in(url)))
            return message;
    return well_known_pool().FindMessageTypeByName(name_in(url));
}

// Describes types to the library's JSON converter.
class Resolver final : public protobuf::util::TypeResolver {
  public:
    Resolver(const ProtobufPool *types, bool for_decoding) : pool(types), decoding(for_decoding) {
    }

    outcome::Status ResolveMessageType(const std::string &url, protobuf::Type *type) override {
        const protobuf::Descriptor *message = find_message(pool, url);
        if (!message) {
            type->set_name(name_in(url));
            return decoding ? outcome::OkStatus() : unknown(url);
        }
        outcome::Status status = resolver_of(message->file()->pool())
                                     ->ResolveMessageType(url_of(message->full_name()), type);
        if (decoding && !WITH_ABSEIL)
            hide_unset_optionals(message, type);
        return status;
    }

    outcome::Status ResolveEnumType(const std::string &url, protobuf::Enum *type) override {
        const ProtobufPool *owner = pool;
        while (owner && !owner->types.FindEnumTypeByName(name_in(url)))
            owner = owner->fallback;
        return resolver_of(owner ? &owner->types : &well_known_pool())
            ->ResolveEnumType(url_of(name_in(url)), type);
    }

    static std::string url_of(Text name) {
        return std::string(type_url_prefix) + "/" + std::string(name);
    }

  private:
    const ProtobufPool *pool;
    bool decoding;

    static outcome::Status unknown(const std::string &url) {
        return outcome::NotFoundError("unknown type " + name_in(url));
    }

    static std::unique_ptr<protobuf::util::TypeResolver>
    resolver_of(const protobuf::DescriptorPool *pool) {
        return std::unique_ptr<protobuf::util::TypeResolver>(
            protobuf::util::NewTypeResolverForDescriptorPool(type_url_prefix, pool));
    }

    // The old printer invents a value for each unset proto2 field, unless it belongs to a oneof.
    static void hide_unset_optionals(const protobuf::Descriptor *message, protobuf::Type *type) {
        for (protobuf::Field &field : *type->mutable_fields()) {
            const protobuf::FieldDescriptor *declared = message->FindFieldByNumber(field.number());
            if (declared && declared->has_presence() && field.oneof_index() == 0)
                field.set_oneof_index(1);
        }
    }
};

// The printer trusts its input to be whole and in order, and follows an Any inside an Any without
// end. So a reply is first parsed and written again, and so is what each Any in it holds.
class Rewriter {
  public:
    explicit Rewriter(const ProtobufPool *types) : pool(types) {
    }

    outcome::Status rewrite(const protobuf::Descriptor *type, std::string *bytes, int anys_around) {
        std::unique_ptr<protobuf::Message> message(pool->factory.GetPrototype(type)->New());
        if (!message->ParsePartialFromString(*bytes))
            return outcome::InvalidArgumentError("its bytes do not parse");
        outcome::Status status = visit(message.get(), anys_around);
        if (!message->SerializePartialToString(bytes))
            return outcome::InvalidArgumentError("it is too large");
        return status;
    }

  private:
    const ProtobufPool *pool;

    outcome::Status visit(protobuf::Message *message, int anys_around) {
        const protobuf::Reflection *access = message->GetReflection();
        std::vector<const protobuf::FieldDescriptor *> fields;
        access->ListFields(*message, &fields);
        if (message->GetDescriptor()->full_name() == "google.protobuf.Any")
            return visit_any(message, fields, anys_around + 1);
        outcome::Status status;
        for (const protobuf::FieldDescriptor *field : fields) {
            if (!field->message_type())
                continue;
            int count = field->is_repeated() ? access->FieldSize(*message, field) : 1;
            for (int i = 0; status.ok() && i < count; i++)
                status =
                    visit(field->is_repeated() ? access->MutableRepeatedMessage(message, field, i)
                                               : access->MutableMessage(message, field),
                          anys_around);
        }
        return status;
    }

    outcome::Status visit_any(protobuf::Message *any,
                              const std::vector<const protobuf::FieldDescriptor *> &fields,
                              int depth) {
        if (depth > any_nesting_limit)
            return outcome::InvalidArgumentError("it nests Any deeper than the limit of " +
                                                 std::to_string(any_nesting_limit));
        // A server that offers reflection may define Any as it likes.
        auto is_text = [](const protobuf::FieldDescriptor *field) {
            return !field->is_repeated() && field->cpp_type() == field->CPPTYPE_STRING;
        };
        if (fields.size() != 2 || !is_text(fields[0]) || !is_text(fields[1]))
            return outcome::OkStatus();
        const protobuf::Reflection *access = any->GetReflection();
        const protobuf::Descriptor *type = find_message(pool, access->GetString(*any, fields[0]));
        if (!type)
            return outcome::OkStatus();
        std::string payload = access->GetString(*any, fields[1]);
        outcome::Status status = rewrite(type, &payload, depth);
        access->SetString(any, fields[1], std::move(payload));
        return status;
    }
};

bool deliver(ProtobufSink sink, const outcome::Status &status, const std::string &result) {
    if (status.ok())
        sink.write(sink.state, result.data(), result.size());
    else
        sink.write(sink.state, status.message().data(), status.message().size());
    return status.ok();
}

// A file comes after those that it imports, as protoc writes them.
void copy_files(const protobuf::FileDescriptor *file,
                std::set<const protobuf::FileDescriptor *> *seen,
                protobuf::FileDescriptorSet *set) {
    if (!file || !seen->insert(file).second)
        return;
    for (int import = 0; import < file->dependency_count(); import++)
        copy_files(file->dependency(import), seen, set);
    file->CopyTo(set->add_file());
}

ProtobufKind kind_of(const protobuf::FieldDescriptor *field) {
    switch (field->cpp_type()) {
    case protobuf::FieldDescriptor::CPPTYPE_INT32:
        return PROTOBUF_INT32;
    case protobuf::FieldDescriptor::CPPTYPE_INT64:
        return PROTOBUF_INT64;
    case protobuf::FieldDescriptor::CPPTYPE_UINT32:
        return PROTOBUF_UINT32;
    case protobuf::FieldDescriptor::CPPTYPE_UINT64:
        return PROTOBUF_UINT64;
    case protobuf::FieldDescriptor::CPPTYPE_DOUBLE:
        return PROTOBUF_DOUBLE;
    case protobuf::FieldDescriptor::CPPTYPE_FLOAT:
        return PROTOBUF_FLOAT;
    case protobuf::FieldDescriptor::CPPTYPE_BOOL:
        return PROTOBUF_BOOL;
    case protobuf::FieldDescriptor::CPPTYPE_ENUM:
        return PROTOBUF_ENUM;
    case protobuf::FieldDescriptor::CPPTYPE_STRING:
        return field->type() == protobuf::FieldDescriptor::TYPE_BYTES ? PROTOBUF_BYTES
                                                                      : PROTOBUF_STRING;
    case protobuf::FieldDescriptor::CPPTYPE_MESSAGE:
        break;
    }
    return PROTOBUF_MESSAGE;
}

} // namespace

ProtobufPool *protobuf_pool_create(const ProtobufHost *host, const ProtobufPool *fallback,
                                   bool forgiving) {
    [[maybe_unused]] static const bool silenced = silence_library();
    auto *pool = new ProtobufPool;
    pool->sources.host = *host;
    pool->fallback = fallback;
    pool->parsed.RecordErrorsTo(&pool->sources);
    if (forgiving)
        pool->types.AllowUnknownDependencies();
    return pool;
}

void protobuf_pool_destroy(ProtobufPool *pool) {
    delete pool;
}

bool protobuf_add_set(ProtobufPool *pool, const char *bytes, size_t length) {
    protobuf::FileDescriptorSet set;
    if (length > INT_MAX || !set.ParseFromArray(bytes, static_cast<int>(length)))
        return false;
    for (protobuf::FileDescriptorProto &file : *set.mutable_file())
        if (!pool->add(file))
            return false;
    return set.file_size() > 0;
}

bool protobuf_add_file(ProtobufPool *pool, const char *bytes, size_t length) {
    protobuf::FileDescriptorProto file;
    return length <= INT_MAX && file.ParseFromArray(bytes, static_cast<int>(length)) &&
           pool->add(file);
}

void protobuf_add_source(ProtobufPool *pool, const char *name) {
    pool->added.emplace_back(name);
}

const char *protobuf_next_missing_import(ProtobufPool *pool) {
    for (const std::string &name : pool->imports) {
        protobuf::FileDescriptorProto known;
        if (pool->named_missing.insert(name).second &&
            !pool->compiled.FindFileByName(name, &known) && !well_known_pool().FindFileByName(name))
            return name.c_str();
    }
    return nullptr;
}

bool protobuf_pool_seal(ProtobufPool *pool) {
    bool linked = pool->sources.files <= PROTOBUF_FILE_LIMIT;
    std::set<const protobuf::FileDescriptor *> seen;
    for (size_t i = 0; linked && i < pool->added.size(); i++) {
        const protobuf::FileDescriptor *file = pool->types.FindFileByName(pool->added[i]);
        linked = file != nullptr;
        pool->collect_methods(file, &seen);
    }
    pool->sources.host = {};
    return linked;
}

bool protobuf_method(const ProtobufPool *pool, size_t index, ProtobufMethod *method) {
    if (index >= pool->methods.size())
        return false;
    const protobuf::MethodDescriptor *found = pool->methods[index];
    *method = {terminated(found->service()->full_name()),
               terminated(found->name()),
               wrap(found->input_type()),
               wrap(found->output_type()),
               found->client_streaming(),
               found->server_streaming()};
    return true;
}

bool protobuf_field(const ProtobufMessage *message, size_t index, ProtobufField *field) {
    if (index >= static_cast<size_t>(unwrap(message)->field_count()))
        return false;
    const protobuf::FieldDescriptor *found = unwrap(message)->field(static_cast<int>(index));
    const protobuf::FieldDescriptor *value =
        found->is_map() ? found->message_type()->map_value() : found;
    const protobuf::OneofDescriptor *oneof = found->real_containing_oneof();
    *field = {terminated(found->name()),
              terminated(found->json_name()),
              oneof ? terminated(oneof->name()) : nullptr,
              found->is_repeated() && !found->is_map(),
              found->is_map(),
              kind_of(value),
              wrap(value->message_type()),
              reinterpret_cast<const ProtobufEnum *>(value->enum_type())};
    return true;
}

const char *protobuf_enum_value(const ProtobufEnum *enumeration, size_t index) {
    const auto *values = reinterpret_cast<const protobuf::EnumDescriptor *>(enumeration);
    if (index >= static_cast<size_t>(values->value_count()))
        return nullptr;
    return terminated(values->value(static_cast<int>(index))->name());
}

const ProtobufMessage *protobuf_find_message(const ProtobufPool *pool, const char *name) {
    return wrap(pool->types.FindMessageTypeByName(name));
}

const char *protobuf_message_name(const ProtobufMessage *message) {
    return terminated(unwrap(message)->full_name());
}

void protobuf_method_options(const ProtobufPool *pool, size_t index, ProtobufSink sink) {
    deliver(sink, {}, pool->methods[index]->options().SerializePartialAsString());
}

bool protobuf_field_notes(const ProtobufMessage *message, size_t index, ProtobufSink options,
                          ProtobufSink comment) {
    const protobuf::FieldDescriptor *field = unwrap(message)->field(static_cast<int>(index));
    deliver(options, {}, field->options().SerializePartialAsString());
    protobuf::SourceLocation location;
    if (field->GetSourceLocation(&location))
        deliver(comment, {}, location.leading_comments + location.trailing_comments);
    return field->is_required();
}

void protobuf_write_set(const ProtobufPool *pool, ProtobufSink sink) {
    protobuf::FileDescriptorSet set;
    std::set<const protobuf::FileDescriptor *> seen;
    for (const std::string &name : pool->added)
        copy_files(pool->types.FindFileByName(name), &seen, &set);
    deliver(sink, {}, set.SerializePartialAsString());
}

bool protobuf_encode(const ProtobufPool *pool, const ProtobufMessage *message, const char *json,
                     size_t length, ProtobufSink sink) {
    Resolver resolver(pool, false);
    std::string binary;
    outcome::Status status = protobuf::util::JsonToBinaryString(
        &resolver, Resolver::url_of(unwrap(message)->full_name()), {json, length}, &binary);
    return deliver(sink, status, binary);
}

bool protobuf_decode(const ProtobufPool *pool, const ProtobufMessage *message, const char *bytes,
                     size_t length, ProtobufSink sink) {
    std::string binary(bytes, length);
    outcome::Status status = Rewriter(pool).rewrite(unwrap(message), &binary, 0);
    if (!status.ok())
        return deliver(sink, status, {});

    Resolver resolver(pool, true);
    protobuf::util::JsonPrintOptions options;
#if GOOGLE_PROTOBUF_VERSION >= 5026000
    options.always_print_fields_with_no_presence = true;
#else
    options.always_print_primitive_fields = true;
#endif
    std::string json;
    status = protobuf::util::BinaryToJsonString(
        &resolver, Resolver::url_of(unwrap(message)->full_name()), binary, &json, options);
    return deliver(sink, status, json);
}
