cmake_minimum_required(VERSION 3.30)
project(ladle VERSION 0.4.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
include(cmake/crates.cmake)
include(cmake/hash_sources.cmake)
include(cmake/precompiled_header.cmake)
include(cmake/web.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdutf REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET
  arrow parquet libpq libmariadb odbc sqlite3 libedit libpcre2-8 icu-i18n icu-uc libcrypto libssl libsodium)
pkg_check_modules(network REQUIRED IMPORTED_TARGET libcurl libxml-2.0 thrift krb5 krb5-gssapi)
find_library(aws_core aws-cpp-sdk-core REQUIRED)
find_library(aws_crt aws-crt-cpp REQUIRED)
find_library(aws_s3 aws-cpp-sdk-s3 REQUIRED)
find_library(duckdb duckdb REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libisal liblz4 libzstd)
find_library(bzip2 bz2 REQUIRED)
find_library(snappy snappy REQUIRED)
find_library(orc orc REQUIRED)
find_library(simdjson simdjson REQUIRED)
build_crates(crates)
build_web(web)

add_compile_options(-Wall -Wextra -Wshadow -Werror -Wno-missing-designated-field-initializers)
add_link_options(-Wl,--as-needed -Wl,--gc-sections)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cc)
list(FILTER sources EXCLUDE REGEX "/src/cli/main\\.cc$")
add_library(ladle_core OBJECT ${sources})
target_include_directories(ladle_core PUBLIC src)
target_link_libraries(ladle_core PUBLIC
  PkgConfig::libraries ${duckdb} fmt::fmt pugixml::pugixml simdutf::simdutf Threads::Threads
  PkgConfig::codecs ${bzip2} ${snappy} ${orc} ${simdjson} ${crates} ${CMAKE_DL_LIBS}
  PkgConfig::network ${aws_core} ${aws_crt} ${aws_s3})
set_source_files_properties(src/base/version.cc PROPERTIES
  COMPILE_DEFINITIONS LADLE_VERSION="${PROJECT_VERSION}")
set_source_files_properties(src/server/console_assets.cc PROPERTIES
  COMPILE_OPTIONS "--embed-dir=${web};-Wno-c23-extensions")
set_source_files_properties(src/jobs/spark/shipment.cc PROPERTIES
  COMPILE_OPTIONS -Wno-c23-extensions)
use_precompiled_header(ladle_core HEADERS cmake/precompiled.h)

add_executable(ladle src/cli/main.cc)
target_link_libraries(ladle PRIVATE ladle_core)
use_precompiled_header(ladle HEADERS cmake/precompiled.h)

find_package(GTest CONFIG REQUIRED)
find_library(rapidcheck rapidcheck REQUIRED)
file(GLOB_RECURSE tests CONFIGURE_DEPENDS tests/*.cc)
list(FILTER tests EXCLUDE REGEX "/tests/fuzz/main\\.cc$")
add_executable(ladle_tests ${tests})

# Only the asan preset can link it.
file(GLOB fuzz CONFIGURE_DEPENDS tests/fuzz/*.cc)
list(FILTER fuzz EXCLUDE REGEX "_test\\.cc$")
add_executable(ladle_fuzz EXCLUDE_FROM_ALL ${fuzz} tests/hive/cases/samples.cc)
target_link_options(ladle_fuzz PRIVATE -fsanitize=fuzzer)

foreach(program ladle_tests ladle_fuzz)
  target_include_directories(${program} PRIVATE .)
  target_link_libraries(${program} PRIVATE ladle_core GTest::gmock ${rapidcheck})
  # Optimising the tests themselves would take longer than running them.
  use_precompiled_header(${program} HEADERS cmake/precompiled.h cmake/precompiled_tests.h FLAGS -O0)
endforeach()
