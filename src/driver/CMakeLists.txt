sigil_add_phase(driver sigilc_emit)
find_package(CLI11 REQUIRED)
target_link_libraries(sigilc_driver PRIVATE CLI11::CLI11)
list(JOIN SIGIL_PROGRAM_FLAGS " " program_flags)
list(JOIN SIGIL_STATIC_RUNTIME_FLAGS " " static_runtime_flags)
target_compile_definitions(sigilc_driver PRIVATE SIGILC_VERSION="${PROJECT_VERSION}" SIGILC_PROGRAM_FLAGS="${program_flags}"
  SIGILC_STATIC_RUNTIME_FLAGS="${static_runtime_flags}")
# The command line is parsed once, in microseconds; optimising CLI11 would take half a minute.
set_source_files_properties(options.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(sigilc ../main.cpp)
target_link_libraries(sigilc PRIVATE sigilc_driver)
# Start-up is most of a cached `sigilc run`, so load no shared library that can be avoided.
target_link_options(sigilc PRIVATE LINKER:--as-needed)
set_target_properties(sigilc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(sigilc sigil_runtime)
