cmake_minimum_required(VERSION 3.21)
project(aat VERSION 0.2.0 DESCRIPTION "API fuzzer and flow tester" LANGUAGES C CXX)

option(AAT_TESTS "Build the unit tests" OFF)
option(AAT_FUZZERS "Build the libFuzzer harnesses (needs clang)" OFF)
option(AAT_WERROR "Treat warnings as errors" OFF)
set(AAT_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wvla -Wno-missing-field-initializers
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(AAT_WERROR)
  add_compile_options(-Werror)
endif()
if(AAT_SANITIZE)
  add_compile_options(-fsanitize=${AAT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # Relocating the sanitizers' tables would take a fifth of each short test run.
  add_link_options(-fsanitize=${AAT_SANITIZE} -no-pie)
endif()
# A library that a program does not call should not cost it start-up time.
add_link_options(LINKER:--as-needed)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(core_libraries REQUIRED IMPORTED_TARGET
  libcurl libnghttp2 openssl yaml-0.1 libpcre2-8 luajit libmicrohttpd libzip zlib expat
  libbrotlidec libzstd)
pkg_check_modules(sandbox_libraries REQUIRED IMPORTED_TARGET libmicrohttpd libnghttp2)

include(cmake/Embed.cmake)

# Everything but the command line, so that tests and fuzzers can link it.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS src/cli/*.c)
file(GLOB foundation_sources CONFIGURE_DEPENDS src/base/*.c src/data/*.c)
file(GLOB frame_sources CONFIGURE_DEPENDS src/cli/frame/*.c)
list(REMOVE_ITEM core_sources ${cli_sources} ${foundation_sources})

add_library(aat_foundation STATIC ${foundation_sources})
target_include_directories(aat_foundation PUBLIC src)
target_compile_definitions(aat_foundation PUBLIC AAT_VERSION="${PROJECT_VERSION}")
target_link_libraries(aat_foundation PUBLIC PkgConfig::core_libraries Threads::Threads m)

add_library(aat_core STATIC ${core_sources})
target_link_libraries(aat_core PUBLIC aat_foundation)
aat_embed(aat_core report_assets src/report/html/assets)
aat_embed(aat_core lua_files src/lang/lua)
include(cmake/Protobuf.cmake)

# Each file in src/cli/commands defines the command of its name.
file(GLOB command_files CONFIGURE_DEPENDS src/cli/commands/*.c)
set(command_list "")
foreach(file IN LISTS command_files)
  get_filename_component(name ${file} NAME_WE)
  string(APPEND command_list "COMMAND(${name})\n")
endforeach()
file(CONFIGURE OUTPUT generated/cli/command_list.inc CONTENT "${command_list}")

add_executable(aat ${cli_sources})
target_include_directories(aat PRIVATE ${CMAKE_BINARY_DIR}/generated)
target_link_libraries(aat PRIVATE aat_core)

file(GLOB_RECURSE sandbox_sources CONFIGURE_DEPENDS sandbox/*.c)
add_executable(aat-sandbox ${sandbox_sources} ${frame_sources})
target_include_directories(aat-sandbox PRIVATE sandbox)
target_link_libraries(aat-sandbox PRIVATE aat_foundation PkgConfig::sandbox_libraries)
aat_embed(aat-sandbox shop_files examples/shop)
aat_embed(aat-sandbox grpc_payments_files examples/grpc-payments)

add_executable(aat-spec-survey EXCLUDE_FROM_ALL bench/openapi/survey.c)
target_link_libraries(aat-spec-survey PRIVATE aat_core)

if(AAT_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
if(AAT_TESTS OR AAT_FUZZERS)
  add_subdirectory(tests/fuzzers)
endif()
include(cmake/Install.cmake)
