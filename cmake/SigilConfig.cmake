# find_package(Sigil) gives the imported executable Sigil::sigilc, and:
#
#   sigil_add_executable(NAME FILE [ENV name] [OPTIONS sigilc-option...] [EXCLUDE_FROM_ALL])
#
# It adds the target NAME, which builds FILE into an executable called NAME, and rebuilds it when any module or bridge
# that it uses changes. The imported target Sigil::NAME names the executable, for add_test and $<TARGET_FILE:...>.
if(CMAKE_VERSION VERSION_LESS 4.4)
  message(FATAL_ERROR "The Sigil package needs CMake 4.4 or later, not ${CMAKE_VERSION}")
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 4.4)

if(NOT TARGET Sigil::sigilc)
  get_filename_component(_sigilc ${CMAKE_CURRENT_LIST_DIR}/../../../bin/sigilc ABSOLUTE)
  add_executable(Sigil::sigilc IMPORTED)
  set_target_properties(Sigil::sigilc PROPERTIES IMPORTED_LOCATION ${_sigilc})
  unset(_sigilc)
endif()

function(sigil_add_executable name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg EXCLUDE_FROM_ALL ENV OPTIONS)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "sigil_add_executable takes one source, and finds the rest itself: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  cmake_path(ABSOLUTE_PATH source)
  # Not the binary folder itself, where Ninja and Make would confuse the file with the target of the same name.
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/bin)
  if(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
    cmake_path(ABSOLUTE_PATH CMAKE_RUNTIME_OUTPUT_DIRECTORY BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} OUTPUT_VARIABLE folder)
  endif()
  set(output ${folder}/${name})
  set(depfile ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.sigil.d)

  set(options "$<$<CONFIG:Debug>:-O0>" "$<$<CONFIG:Debug,RelWithDebInfo>:-g>")
  if(DEFINED arg_ENV)
    list(APPEND options --env ${arg_ENV})
  endif()
  if(CMAKE_CXX_COMPILER AND NOT arg_OPTIONS MATCHES "(^|;)--cxx(=|;)")
    list(APPEND options --cxx ${CMAKE_CXX_COMPILER})
  endif()
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND Sigil::sigilc build ${source} -o ${output} --depfile ${depfile} "${options}" ${arg_OPTIONS}
    DEPENDS ${source} $<TARGET_FILE:Sigil::sigilc>
    DEPFILE ${depfile}
    COMMENT "Building Sigil executable ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)

  set(all ALL)
  if(arg_EXCLUDE_FROM_ALL)
    unset(all)
  endif()
  add_custom_target(${name} ${all} DEPENDS ${output})
  add_executable(Sigil::${name} IMPORTED GLOBAL)
  set_target_properties(Sigil::${name} PROPERTIES IMPORTED_LOCATION ${output})
  add_dependencies(Sigil::${name} ${name})
endfunction()

cmake_policy(POP)
