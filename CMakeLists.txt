cmake_minimum_required(VERSION 3.25)
project(runsleuth VERSION 1.1.0 LANGUAGES CXX
        DESCRIPTION "Find out why a machine-learning training run failed")

option(RUNSLEUTH_WINDOW "Build the window, which needs Qt" ON)
option(RUNSLEUTH_TESTS "Build the tests" ON)
option(RUNSLEUTH_FUZZ "Build the libFuzzer targets, which need Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
add_link_options(LINKER:--as-needed,-z,relro,-z,now)

# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers -fstack-protector-strong)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports these inside std::string and std::optional where there is no fault.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
else()
  # Clang reports a deprecated call inside libstdc++ 12's own std::stable_sort.
  add_compile_options(-Wno-deprecated-declarations)
endif()
# Some libraries ask for this, and a precompiled header serves only those that have its flags.
add_compile_options(-pthread)
add_link_options(-pthread)
include(packaging/cmake/layers.cmake)

add_subdirectory(resources)
add_subdirectory(core)
if(RUNSLEUTH_WINDOW)
  find_package(Qt6 REQUIRED COMPONENTS DBus Widgets PrintSupport)
  find_package(QCustomPlotQt6 REQUIRED)
  add_subdirectory(widgets)
endif()
add_subdirectory(app)
if(RUNSLEUTH_TESTS AND RUNSLEUTH_WINDOW)
  enable_testing()
  add_subdirectory(tests)
endif()
if(RUNSLEUTH_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
add_subdirectory(packaging)
