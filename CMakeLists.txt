cmake_minimum_required(VERSION 3.20)
project(pendsweep VERSION 1.1.0 LANGUAGES C
  DESCRIPTION "Parameter sweeps of pendulum and contact models on OpenCL and OpenMP")

option(PENDSWEEP_TESTS "Build the tests" OFF)
option(PENDSWEEP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PENDSWEEP_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Results have the same bits everywhere only while the compiler fuses and reorders nothing.
set(arithmetic_flags -ffp-contract=off -fno-math-errno)
add_compile_options(${arithmetic_flags} -Wall -Wextra -Wshadow -Wstrict-prototypes)
if(PENDSWEEP_WERROR)
  add_compile_options(-Werror)
endif()
if(PENDSWEEP_SANITIZE) # optimising would take longer than the tests do
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -g1 -O0 -UNDEBUG)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(HDF5 1.10.2 REQUIRED COMPONENTS C HL) # the first with H5F_LIBVER_V18
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)

include(GNUInstallDirs)
include(scripts/cmake/embed.cmake)
include(scripts/cmake/kernels.cmake)

set(core_folders support model sweep summary config backends store analysis run report replay)
list(TRANSFORM core_folders REPLACE ".+" "host/\\0/*.c" OUTPUT_VARIABLE core_patterns)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS ${core_patterns})
add_library(pendsweep_core STATIC ${core_sources} ${PENDSWEEP_GENERATED})
target_include_directories(pendsweep_core PUBLIC host host/include kernels)
target_include_directories(pendsweep_core SYSTEM PRIVATE ${HDF5_INCLUDE_DIRS})
target_compile_definitions(pendsweep_core PUBLIC _GNU_SOURCE PENDSWEEP_VERSION="${PROJECT_VERSION}")
target_link_libraries(pendsweep_core PUBLIC ${HDF5_HL_LIBRARIES} ${HDF5_LIBRARIES} PkgConfig::YAML
  OpenMP::OpenMP_C Threads::Threads Iconv::Iconv ${CMAKE_DL_LIBS} m)

file(GLOB api_sources CONFIGURE_DEPENDS host/api/*.c)
add_library(pendsweep_shared SHARED ${api_sources})
target_link_libraries(pendsweep_shared PRIVATE pendsweep_core)
target_include_directories(pendsweep_shared INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/host/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_options(pendsweep_shared PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/host/api/exports.map")
set_target_properties(pendsweep_shared PROPERTIES OUTPUT_NAME pendsweep EXPORT_NAME pendsweep
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS host/cli/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/host/cli/manual/[^/]*$")
file(GLOB examples CONFIGURE_DEPENDS configs/*.yaml configs/*.mo)
pendsweep_embed(cli_examples "${PROJECT_BINARY_DIR}/generated/examples.c" configs ${examples})
add_executable(pendsweep ${cli_sources} "${PROJECT_BINARY_DIR}/generated/examples.c")
target_link_libraries(pendsweep PRIVATE pendsweep_core)
include(scripts/cmake/mpi.cmake OPTIONAL)

# In the build tree, the program and the Python package find each other side by side.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/python")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/host/python/pendsweep" "${PROJECT_BINARY_DIR}/python/pendsweep" SYMBOLIC)

if(SKBUILD)
  include(scripts/cmake/wheel.cmake)
else()
  include(scripts/cmake/install.cmake)
endif()

if(PENDSWEEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
