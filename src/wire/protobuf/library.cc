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
const int any_nesting_limit = 8;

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

std::string name_in(const std::string &url) {
    return url.substr(url.rfind('/') + 1);
}

// Under any URL prefix, in a pool, its fallback and the well-known types.
const pb::Descriptor *find_message(const ProtobufPool *pool, const std::string &url) {
    for (; pool; pool = pool->fallback)
        if (const pb::Descriptor *message = pool->types.FindMessageTypeByName(name_in(url)))
            return message;
    return well_known_pool().FindMessageTypeByName(name_in(url));
}

// Describes types to the library's JSON converter.
class Resolver final : public pb::util::TypeResolver {
  public:
    Resolver(const ProtobufPool *types, bool for_decoding) : pool(types), decoding(for_decoding) {
    }

    pb::util::Status ResolveMessageType(const std::string &url, pb::Type *type) override {
        const pb::Descriptor *message = find_message(pool, url);
        if (!message) {
            type->set_name(name_in(url));
            return decoding ? pb::util::OkStatus() : unknown(url);
        }
        pb::util::Status status = resolver_of(message->file()->pool())
                                      ->ResolveMessageType(url_of(message->full_name()), type);
        if (decoding)
            hide_unset_optionals(message, type);
        return status;
    }

    pb::util::Status ResolveEnumType(const std::string &url, pb::Enum *type) override {
        const ProtobufPool *owner = pool;
        while (owner && !owner->types.FindEnumTypeByName(name_in(url)))
            owner = owner->fallback;
        return resolver_of(owner ? &owner->types : &well_known_pool())
            ->ResolveEnumType(url_of(name_in(url)), type);
    }

    static std::string url_of(const std::string &name) {
        return std::string(type_url_prefix) + "/" + name;
    }

  private:
    const ProtobufPool *pool;
    bool decoding;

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

// The printer trusts its input to be whole and in order, and follows an Any inside an Any without
// end. So a reply is first parsed and written again, and so is what each Any in it holds.
class Rewriter {
  public:
    explicit Rewriter(const ProtobufPool *types) : pool(types) {
    }

    pb::util::Status rewrite(const pb::Descriptor *type, std::string *bytes, int anys_around) {
        std::unique_ptr<pb::Message> message(pool->factory.GetPrototype(type)->New());
        if (!message->ParsePartialFromString(*bytes))
            return pb::util::InvalidArgumentError("its bytes do not parse");
        pb::util::Status status = visit(message.get(), anys_around);
        message->SerializePartialToString(bytes);
        return status;
    }

  private:
    const ProtobufPool *pool;

    pb::util::Status visit(pb::Message *message, int anys_around) {
        const pb::Reflection *access = message->GetReflection();
        std::vector<const pb::FieldDescriptor *> fields;
        access->ListFields(*message, &fields);
        if (message->GetDescriptor()->full_name() == "google.protobuf.Any")
            return visit_any(message, fields, anys_around + 1);
        pb::util::Status status;
        for (const pb::FieldDescriptor *field : fields) {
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

    pb::util::Status visit_any(pb::Message *any,
                               const std::vector<const pb::FieldDescriptor *> &fields, int depth) {
        if (depth > any_nesting_limit)
            return pb::util::InvalidArgumentError("it nests Any deeper than the limit of " +
                                                  std::to_string(any_nesting_limit));
        // A server that offers reflection may define Any as it likes.
        auto is_text = [](const pb::FieldDescriptor *field) {
            return !field->is_repeated() && field->cpp_type() == field->CPPTYPE_STRING;
        };
        if (fields.size() != 2 || !is_text(fields[0]) || !is_text(fields[1]))
            return pb::util::OkStatus();
        const pb::Reflection *access = any->GetReflection();
        const pb::Descriptor *type = find_message(pool, access->GetString(*any, fields[0]));
        if (!type)
            return pb::util::OkStatus();
        std::string payload = access->GetString(*any, fields[1]);
        pb::util::Status status = rewrite(type, &payload, depth);
        access->SetString(any, fields[1], std::move(payload));
        return status;
    }
};

bool deliver(ProtobufSink sink, const pb::util::Status &status, const std::string &result) {
    if (status.ok())
        sink.write(sink.state, result.data(), result.size());
    else
        sink.write(sink.state, status.message().data(), status.message().size());
    return status.ok();
}

// A file comes after those that it imports, as protoc writes them.
void copy_files(const pb::FileDescriptor *file, std::set<const pb::FileDescriptor *> *seen,
                pb::FileDescriptorSet *set) {
    if (!file || !seen->insert(file).second)
        return;
    for (int import = 0; import < file->dependency_count(); import++)
        copy_files(file->dependency(import), seen, set);
    file->CopyTo(set->add_file());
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

void protobuf_method_options(const ProtobufPool *pool, size_t index, ProtobufSink sink) {
    deliver(sink, {}, pool->methods[index]->options().SerializePartialAsString());
}

bool protobuf_field_notes(const ProtobufMessage *message, size_t index, ProtobufSink options,
                          ProtobufSink comment) {
    const pb::FieldDescriptor *field = unwrap(message)->field(static_cast<int>(index));
    deliver(options, {}, field->options().SerializePartialAsString());
    pb::SourceLocation location;
    if (field->GetSourceLocation(&location))
        deliver(comment, {}, location.leading_comments + location.trailing_comments);
    return field->is_required();
}

void protobuf_write_set(const ProtobufPool *pool, ProtobufSink sink) {
    pb::FileDescriptorSet set;
    std::set<const pb::FileDescriptor *> seen;
    for (const std::string &name : pool->added)
        copy_files(pool->types.FindFileByName(name), &seen, &set);
    deliver(sink, {}, set.SerializePartialAsString());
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
    std::string binary(bytes, length);
    pb::util::Status status = Rewriter(pool).rewrite(unwrap(message), &binary, 0);
    if (!status.ok())
        return deliver(sink, status, {});

    Resolver resolver(pool, true);
    pb::util::JsonPrintOptions options;
    options.always_print_primitive_fields = true;
    std::string json;
    status = pb::util::BinaryToJsonString(&resolver, Resolver::url_of(unwrap(message)->full_name()),
                                          binary, &json, options);
    return deliver(sink, status, json);
}
