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
#include <memory>
#include <set>

namespace pb = google::protobuf;

namespace {

const char type_url_prefix[] = "type.googleapis.com";

// The host, in the shape of the library's interfaces. After the seal it knows and reports nothing.
struct Sources final : pb::compiler::SourceTree, pb::compiler::MultiFileErrorCollector {
    ProtobufHost host{};

    pb::io::ZeroCopyInputStream *Open(const std::string &name) override {
        size_t length = 0;
        const char *text =
            host.read_source ? host.read_source(host.state, name.c_str(), &length) : nullptr;
        return text ? new pb::io::ArrayInputStream(text, static_cast<int>(length)) : nullptr;
    }

    void AddError(const std::string &file, int line, int column,
                  const std::string &message) override {
        if (host.report)
            host.report(host.state, file.c_str(), line + 1, column + 1, message.c_str());
    }
};

// Naming each well-known type keeps its descriptor in a statically linked program.
const pb::DescriptorPool &well_known_pool() {
    pb::LinkMessageReflection<pb::Any>();
    pb::LinkMessageReflection<pb::Api>();
    pb::LinkMessageReflection<pb::Duration>();
    pb::LinkMessageReflection<pb::Empty>();
    pb::LinkMessageReflection<pb::FieldMask>();
    pb::LinkMessageReflection<pb::Struct>();
    pb::LinkMessageReflection<pb::Timestamp>();
    pb::LinkMessageReflection<pb::BoolValue>();
    return *pb::DescriptorPool::generated_pool();
}

const pb::Descriptor *unwrap(const ProtobufMessage *message) {
    return reinterpret_cast<const pb::Descriptor *>(message);
}

const ProtobufMessage *wrap(const pb::Descriptor *message) {
    return reinterpret_cast<const ProtobufMessage *>(message);
}

} // namespace

struct ProtobufPool {
    Sources sources;
    pb::DescriptorPoolDatabase well_known{well_known_pool()};
    pb::compiler::SourceTreeDescriptorDatabase parsed{&sources, &well_known};
    pb::SimpleDescriptorDatabase compiled;
    pb::MergedDescriptorDatabase files{&compiled, &parsed};
    pb::DescriptorPool types{&files, parsed.GetValidationErrorCollector()};
    mutable pb::DynamicMessageFactory factory{&types};

    const ProtobufPool *fallback = nullptr;
    std::vector<std::string> added;
    std::set<std::string> imports, named_missing;
    std::vector<const pb::MethodDescriptor *> methods;

    bool add(const pb::FileDescriptorProto &file) {
        pb::FileDescriptorProto known;
        if (compiled.FindFileByName(file.name(), &known))
            return true;
        added.push_back(file.name());
        imports.insert(file.dependency().begin(), file.dependency().end());
        // The database refuses a file that repeats another's symbol; the seal then reports it.
        compiled.Add(file);
        return !file.name().empty();
    }

    void collect_methods(const pb::FileDescriptor *file,
                         std::set<const pb::FileDescriptor *> *seen) {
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

// Finds a type under any URL prefix, in a pool, its fallback and the well-known types.
class Resolver final : public pb::util::TypeResolver {
  public:
    Resolver(const ProtobufPool *pool, bool for_decoding) : decoding(for_decoding) {
        for (; pool; pool = pool->fallback)
            pools.push_back(&pool->types);
        pools.push_back(&well_known_pool());
    }

    pb::util::Status ResolveMessageType(const std::string &url, pb::Type *type) override {
        for (const pb::DescriptorPool *pool : pools) {
            const pb::Descriptor *message = pool->FindMessageTypeByName(name_in(url));
            if (!message)
                continue;
            pb::util::Status status =
                resolver_of(pool)->ResolveMessageType(url_of(message->full_name()), type);
            if (decoding)
                hide_unset_optionals(message, type);
            return status;
        }
        type->set_name(name_in(url));
        return decoding ? pb::util::OkStatus() : unknown(url);
    }

    pb::util::Status ResolveEnumType(const std::string &url, pb::Enum *type) override {
        for (const pb::DescriptorPool *pool : pools)
            if (pool->FindEnumTypeByName(name_in(url)))
                return resolver_of(pool)->ResolveEnumType(url_of(name_in(url)), type);
        return unknown(url);
    }

    static std::string url_of(const std::string &name) {
        return std::string(type_url_prefix) + "/" + name;
    }

  private:
    std::vector<const pb::DescriptorPool *> pools;
    bool decoding;

    static std::string name_in(const std::string &url) {
        return url.substr(url.rfind('/') + 1);
    }

    static pb::util::Status unknown(const std::string &url) {
        return pb::util::NotFoundError("unknown type " + name_in(url));
    }

    static std::unique_ptr<pb::util::TypeResolver> resolver_of(const pb::DescriptorPool *pool) {
        return std::unique_ptr<pb::util::TypeResolver>(
            pb::util::NewTypeResolverForDescriptorPool(type_url_prefix, pool));
    }

    // The printer invents a value for each unset proto2 field, unless it belongs to a oneof.
    static void hide_unset_optionals(const pb::Descriptor *message, pb::Type *type) {
        for (pb::Field &field : *type->mutable_fields()) {
            const pb::FieldDescriptor *declared = message->FindFieldByNumber(field.number());
            if (declared && declared->has_presence() && field.oneof_index() == 0)
                field.set_oneof_index(1);
        }
    }
};

bool deliver(ProtobufSink sink, const pb::util::Status &status, const std::string &result) {
    if (status.ok())
        sink.write(sink.state, result.data(), result.size());
    else
        sink.write(sink.state, status.message().data(), status.message().size());
    return status.ok();
}

ProtobufKind kind_of(const pb::FieldDescriptor *field) {
    switch (field->cpp_type()) {
    case pb::FieldDescriptor::CPPTYPE_INT32:
        return PROTOBUF_INT32;
    case pb::FieldDescriptor::CPPTYPE_INT64:
        return PROTOBUF_INT64;
    case pb::FieldDescriptor::CPPTYPE_UINT32:
        return PROTOBUF_UINT32;
    case pb::FieldDescriptor::CPPTYPE_UINT64:
        return PROTOBUF_UINT64;
    case pb::FieldDescriptor::CPPTYPE_DOUBLE:
        return PROTOBUF_DOUBLE;
    case pb::FieldDescriptor::CPPTYPE_FLOAT:
        return PROTOBUF_FLOAT;
    case pb::FieldDescriptor::CPPTYPE_BOOL:
        return PROTOBUF_BOOL;
    case pb::FieldDescriptor::CPPTYPE_ENUM:
        return PROTOBUF_ENUM;
    case pb::FieldDescriptor::CPPTYPE_STRING:
        return field->type() == pb::FieldDescriptor::TYPE_BYTES ? PROTOBUF_BYTES : PROTOBUF_STRING;
    case pb::FieldDescriptor::CPPTYPE_MESSAGE:
        break;
    }
    return PROTOBUF_MESSAGE;
}

} // namespace

ProtobufPool *protobuf_pool_create(const ProtobufHost *host, const ProtobufPool *fallback,
                                   bool forgiving) {
    // The library would otherwise print its complaints on stderr.
    [[maybe_unused]] static pb::LogHandler *const previous = pb::SetLogHandler(nullptr);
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
    pb::FileDescriptorSet set;
    if (length > INT_MAX || !set.ParseFromArray(bytes, static_cast<int>(length)))
        return false;
    for (const pb::FileDescriptorProto &file : set.file())
        if (!pool->add(file))
            return false;
    return set.file_size() > 0;
}

bool protobuf_add_file(ProtobufPool *pool, const char *bytes, size_t length) {
    pb::FileDescriptorProto file;
    return length <= INT_MAX && file.ParseFromArray(bytes, static_cast<int>(length)) &&
           pool->add(file);
}

void protobuf_add_source(ProtobufPool *pool, const char *name) {
    pool->added.emplace_back(name);
}

const char *protobuf_next_missing_import(ProtobufPool *pool) {
    for (const std::string &name : pool->imports) {
        pb::FileDescriptorProto known;
        if (pool->named_missing.insert(name).second &&
            !pool->compiled.FindFileByName(name, &known) && !well_known_pool().FindFileByName(name))
            return name.c_str();
    }
    return nullptr;
}

bool protobuf_pool_seal(ProtobufPool *pool) {
    bool linked = true;
    std::set<const pb::FileDescriptor *> seen;
    for (size_t i = 0; linked && i < pool->added.size(); i++) {
        const pb::FileDescriptor *file = pool->types.FindFileByName(pool->added[i]);
        linked = file != nullptr;
        pool->collect_methods(file, &seen);
    }
    pool->sources.host = {};
    return linked;
}

bool protobuf_method(const ProtobufPool *pool, size_t index, ProtobufMethod *method) {
    if (index >= pool->methods.size())
        return false;
    const pb::MethodDescriptor *found = pool->methods[index];
    *method = {found->service()->full_name().c_str(), found->name().c_str(),
               wrap(found->input_type()), wrap(found->output_type()),
               found->client_streaming() || found->server_streaming()};
    return true;
}

bool protobuf_field(const ProtobufMessage *message, size_t index, ProtobufField *field) {
    if (index >= static_cast<size_t>(unwrap(message)->field_count()))
        return false;
    const pb::FieldDescriptor *found = unwrap(message)->field(static_cast<int>(index));
    const pb::FieldDescriptor *value = found->is_map() ? found->message_type()->map_value() : found;
    const pb::OneofDescriptor *oneof = found->real_containing_oneof();
    *field = {found->name().c_str(),
              found->json_name().c_str(),
              oneof ? oneof->name().c_str() : nullptr,
              found->is_repeated() && !found->is_map(),
              found->is_map(),
              kind_of(value),
              wrap(value->message_type()),
              reinterpret_cast<const ProtobufEnum *>(value->enum_type())};
    return true;
}

const char *protobuf_enum_value(const ProtobufEnum *enumeration, size_t index) {
    const auto *values = reinterpret_cast<const pb::EnumDescriptor *>(enumeration);
    if (index >= static_cast<size_t>(values->value_count()))
        return nullptr;
    return values->value(static_cast<int>(index))->name().c_str();
}

const ProtobufMessage *protobuf_find_message(const ProtobufPool *pool, const char *name) {
    return wrap(pool->types.FindMessageTypeByName(name));
}

const char *protobuf_message_name(const ProtobufMessage *message) {
    return unwrap(message)->full_name().c_str();
}

bool protobuf_encode(const ProtobufPool *pool, const ProtobufMessage *message, const char *json,
                     size_t length, ProtobufSink sink) {
    Resolver resolver(pool, false);
    std::string binary;
    pb::util::Status status = pb::util::JsonToBinaryString(
        &resolver, Resolver::url_of(unwrap(message)->full_name()), {json, length}, &binary);
    return deliver(sink, status, binary);
}

bool protobuf_decode(const ProtobufPool *pool, const ProtobufMessage *message, const char *bytes,
                     size_t length, ProtobufSink sink) {
    // The printer trusts its input to be whole and in order, so it gets a parsed message's bytes.
    std::unique_ptr<pb::Message> parsed(pool->factory.GetPrototype(unwrap(message))->New());
    if (length > INT_MAX || !parsed->ParsePartialFromArray(bytes, static_cast<int>(length)))
        return deliver(sink, pb::util::InvalidArgumentError("its bytes do not parse"), {});

    Resolver resolver(pool, true);
    pb::util::JsonPrintOptions options;
    options.always_print_primitive_fields = true;
    std::string json;
    pb::util::Status status =
        pb::util::BinaryToJsonString(&resolver, Resolver::url_of(unwrap(message)->full_name()),
                                     parsed->SerializePartialAsString(), &json, options);
    return deliver(sink, status, json);
}
