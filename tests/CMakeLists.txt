find_package(doctest REQUIRED)

add_library(doctest_main STATIC support/doctest_main.cpp)
target_link_libraries(doctest_main PUBLIC doctest::doctest)
target_include_directories(doctest_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(doctest_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# Tests run for far less time than optimising them would take.
add_compile_options(-O0)
add_compile_definitions(SIGIL_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SIGIL_BINARY_DIR="${PROJECT_BINARY_DIR}")
include_directories(${CMAKE_CURRENT_SOURCE_DIR})

# Each directory KIND/NAME becomes the executable and the test KIND_NAME, linked to the library PREFIX_NAME. Each further
# argument is a suffix for one more executable, linked to the library with that suffix.
# A directory that needs more has a setup.cmake, in which ${target} is the object library of its sources.
function(sigil_add_test_directories kind prefix)
  file(GLOB directories CONFIGURE_DEPENDS LIST_DIRECTORIES true ${kind}/*)
  foreach(directory IN LISTS directories)
    file(GLOB sources CONFIGURE_DEPENDS ${directory}/*.cpp)
    if(NOT sources)
      continue()
    endif()
    cmake_path(GET directory FILENAME name)
    set(target ${kind}_${name}_objects)
    add_library(${target} OBJECT ${sources})
    target_link_libraries(${target} PUBLIC doctest_main $<COMPILE_ONLY:${prefix}_${name}>)
    include(${directory}/setup.cmake OPTIONAL)
    foreach(suffix IN ITEMS "" ${ARGN})
      add_executable(${kind}_${name}${suffix})
      target_link_libraries(${kind}_${name}${suffix} PRIVATE ${target} ${prefix}_${name}${suffix})
      add_test(NAME ${kind}_${name}${suffix} COMMAND ${kind}_${name}${suffix})
    endforeach()
  endforeach()
endfunction()

sigil_add_test_directories(unit sigilc)
sigil_add_test_directories(runtime sigil _sanitized)

add_executable(run_cases support/run_cases.cpp)
target_link_libraries(run_cases PRIVATE sigilc_driver)
add_dependencies(run_cases sigilc sigil_runtime_sanitized)
add_test(NAME cases COMMAND run_cases)
add_test(NAME cases_clang COMMAND run_cases --clang --one-in=7)
add_test(NAME cases_sanitized COMMAND run_cases --sanitize)
add_test(NAME sigil COMMAND sigilc test ${CMAKE_CURRENT_SOURCE_DIR}/sigil -X-Wall -X-Wextra -X-Werror)
add_test(NAME node_comparison COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/node/compare.mjs --sigilc $<TARGET_FILE:sigilc>)
add_subdirectory(differential)
add_subdirectory(limits)

# These log the diagnostics that they trigger.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/triggered)
foreach(test IN ITEMS cases unit_check unit_driver unit_emit unit_modules unit_syntax)
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT SIGIL_TRIGGERED_LOG=${CMAKE_CURRENT_BINARY_DIR}/triggered/${test})
  set_property(TEST ${test} PROPERTY FIXTURES_SETUP triggered)
endforeach()
add_test(NAME diagnostic_coverage COMMAND unit_base --no-skip "--test-case=every code is triggered by a test")
set_property(TEST diagnostic_coverage PROPERTY FIXTURES_REQUIRED triggered)

# No test touches the user's own cache.
get_directory_property(every_test TESTS)
set_property(TEST ${every_test} APPEND PROPERTY ENVIRONMENT SIGIL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)
