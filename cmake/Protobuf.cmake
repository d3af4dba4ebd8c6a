# libprotobuf, behind the project's one C++ file.
#
# Loading it as a shared library would slow every command down, whether it uses gRPC or not, so it
# is linked statically where the system has an archive of it.
option(AAT_STATIC_PROTOBUF "Link libprotobuf statically, if that is possible" ON)

pkg_check_modules(protobuf REQUIRED protobuf)
find_library(protobuf_archive libprotobuf.a HINTS ${protobuf_LIBRARY_DIRS} ${protobuf_LIBDIR})

set(protobuf_source src/wire/protobuf/library.cc)
target_sources(aat_core PRIVATE ${protobuf_source})
target_include_directories(aat_core SYSTEM PRIVATE ${protobuf_INCLUDE_DIRS})
# The library's inline functions must be compiled as they were for the library itself.
set_source_files_properties(${protobuf_source} PROPERTIES COMPILE_DEFINITIONS NDEBUG)
aat_embed(aat_core standard_protos src/wire/protobuf/standard)

if(AAT_STATIC_PROTOBUF AND protobuf_archive AND NOT AAT_SANITIZE)
  target_link_libraries(aat_core PUBLIC ${protobuf_archive})
  target_link_options(aat_core PUBLIC -static-libstdc++ -static-libgcc)
else()
  target_link_libraries(aat_core PUBLIC ${protobuf_LINK_LIBRARIES})
endif()
