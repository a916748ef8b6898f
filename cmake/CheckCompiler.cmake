# Stops with the version found and the version required if the C++ compiler is too old.
block()
  separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_COMPILER_ARG1} ${CMAKE_CXX_FLAGS}")
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} ${flags} -E -x c++ ${PROJECT_SOURCE_DIR}/runtime/core/compiler_check.h
    OUTPUT_QUIET ERROR_VARIABLE errors)
  if(errors MATCHES "error: ([^\n]* is too old[^\n]*)")
    message(FATAL_ERROR "${CMAKE_CXX_COMPILER}: ${CMAKE_MATCH_1}.\n"
      "Select another compiler with CXX, and configure again with `cmake --fresh`.")
  endif()
endblock()
