find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

add_layer(support PUBLIC all_of_core Qt6::Core)
target_compile_definitions(support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}" PROGRAM="$<TARGET_FILE:runsleuth-cli>")

# Optimising the tests themselves would only make them slower to build.
set(unoptimised -O0 -U_FORTIFY_SOURCE)
add_shared_headers(test_headers <QProcess> <QTest> <nlohmann/json.hpp>)
target_link_libraries(test_headers PRIVATE Qt6::Test nlohmann_json::nlohmann_json)
target_compile_options(test_headers PRIVATE ${unoptimised})
# QTest has more to it where there are widgets, so these have headers of their own.
add_shared_headers(window_test_headers <QProcess> <QTest> <QTreeView> <nlohmann/json.hpp> <qcustomplot.h>)
target_link_libraries(window_test_headers PRIVATE Qt6::PrintSupport Qt6::Test QCustomPlotQt6::QCustomPlotQt6
                                                  nlohmann_json::nlohmann_json)
target_compile_options(window_test_headers PRIVATE ${unoptimised})
set(window_suites tst_models tst_run_page tst_run_views tst_snapshot_view tst_window tst_window_compare tst_window_history tst_window_live tst_window_opinion
                  tst_window_table)

add_library(thread_sanitizer OBJECT thread_sanitizer.cpp)

file(GLOB suites CONFIGURE_DEPENDS */tst_*.cpp)
foreach(suite IN LISTS suites)
  get_filename_component(name ${suite} NAME_WE)
  add_executable(${name} ${suite})
  set_target_properties(${name} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${name} PRIVATE ${unoptimised})
  if(name IN_LIST window_suites)
    target_precompile_headers(${name} REUSE_FROM window_test_headers)
  else()
    target_precompile_headers(${name} REUSE_FROM test_headers)
  endif()
  target_link_libraries(${name} PRIVATE support thread_sanitizer Qt6::Test)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT
                       "QT_QPA_PLATFORM=offscreen;LANG=C.UTF-8;QT_LOGGING_RULES=default.warning=false")
endforeach()
target_link_libraries(tst_histories PRIVATE rapidcheck)
target_link_libraries(tst_properties PRIVATE rapidcheck)
target_link_libraries(tst_console_properties PRIVATE rapidcheck)

# For the tests of the window, which may look into any of its layers.
add_library(all_of_window INTERFACE)
target_link_libraries(all_of_window INTERFACE compare gui log models pages plot run snapshot Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)
foreach(name IN LISTS window_suites)
  target_link_libraries(${name} PRIVATE all_of_window)
endforeach()
target_link_libraries(tst_window PRIVATE PkgConfig::sqlite3)
target_compile_definitions(tst_window PRIVATE WINDOW_PROGRAM="$<TARGET_FILE:runsleuth>")

add_subdirectory(bench)

# Only the sanitize preset builds these, in fuzz/CMakeLists.txt. They stand here so that the linter has their flags.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/fuzz_*.cpp)
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL ${fuzz_sources})
add_library(fuzz_driver OBJECT EXCLUDE_FROM_ALL fuzz/driver.cpp fuzz/seeds.cpp)
foreach(name IN ITEMS fuzz_targets fuzz_driver)
  target_link_libraries(${name} PRIVATE support assistant)
  target_precompile_headers(${name} REUSE_FROM common_headers)
endforeach()
