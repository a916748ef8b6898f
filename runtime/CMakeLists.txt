# The libraries that compiled programs link, laid out in the build tree as they are when installed.
set(SIGIL_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
set(SIGIL_LIBRARY_DIR ${PROJECT_BINARY_DIR}/lib/sigil)
file(MAKE_DIRECTORY ${SIGIL_INCLUDE_DIR} ${SIGIL_LIBRARY_DIR} ${PROJECT_BINARY_DIR}/share/sigil)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${SIGIL_INCLUDE_DIR}/sigil SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/stdlib ${PROJECT_BINARY_DIR}/share/sigil/stdlib SYMBOLIC)

# Builds every archive.
add_custom_target(sigil_runtime)
# The tests link a second set of archives, built with sanitizers.
add_custom_target(sigil_runtime_sanitized)
set(SIGIL_SANITIZER_FLAGS -fsanitize=address,undefined -fno-sanitize-recover=all)

# Adds libsigil_NAME.a in output_directory as the target sigil_NAME<suffix>. Reads the arguments of sigil_add_runtime.
function(sigil_add_archive suffix output_directory)
  set(target sigil_${name}${suffix})
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  add_library(${target} STATIC ${sources})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME sigil_${name} ARCHIVE_OUTPUT_DIRECTORY ${output_directory} POSITION_INDEPENDENT_CODE OFF)
  target_include_directories(${target} PUBLIC ${SIGIL_INCLUDE_DIR})
  target_include_directories(${target} SYSTEM PRIVATE ${arg_INCLUDES})
  # The only C sources are llhttp's.
  target_compile_options(${target} PRIVATE -fPIE $<IF:$<COMPILE_LANGUAGE:C>,-w,-fno-rtti>)
  if(name STREQUAL core) # Its functions own nothing when they fault, and their tail calls matter.
    target_compile_options(${target} PRIVATE -fno-exceptions)
  endif()
  list(TRANSFORM arg_USES REPLACE ".+" "sigil_\\0${suffix}" OUTPUT_VARIABLE dependencies)
  target_link_libraries(${target} PUBLIC ${dependencies} ${arg_LINK})
  add_dependencies(sigil_runtime${suffix} ${target})
endfunction()

# sigil_add_runtime(NAME SOURCES glob... [INCLUDES directory...] [USES name...] [LINK flag...] [MODULES module...]
#                   [CATCHES_FAULTS])
# Builds libsigil_NAME.a on top of the core and of the archives in USES, which must have been added before.
# Each of MODULES gets a line in modules.txt, with the flags that link a program that calls native::<module>.
# A program goes on after a fault that a CATCHES_FAULTS module stops, so it is compiled with -fexceptions to leak nothing.
function(sigil_add_runtime name)
  cmake_parse_arguments(PARSE_ARGV 1 arg CATCHES_FAULTS "" "SOURCES;INCLUDES;USES;LINK;MODULES")
  if(NOT name STREQUAL core)
    list(APPEND arg_USES core)
  endif()
  set(target sigil_${name})
  sigil_add_archive("" ${SIGIL_LIBRARY_DIR})
  # Two words stored singly and then loaded as one vector stall the processor, and most values here are two words.
  target_compile_options(${target} PRIVATE -O2 -fno-tree-slp-vectorize -ffunction-sections)
  if(BUILD_TESTING)
    sigil_add_archive(_sanitized ${PROJECT_BINARY_DIR}/tests/sanitized)
    target_compile_options(${target}_sanitized PRIVATE -O0 -g1 -UNDEBUG ${SIGIL_SANITIZER_FLAGS})
    target_link_options(${target}_sanitized INTERFACE ${SIGIL_SANITIZER_FLAGS})
    set_target_properties(${target}_sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()

  set(flags -l${target} ${arg_LINK})
  if(arg_CATCHES_FAULTS)
    list(APPEND flags -fexceptions)
  endif()
  foreach(used IN LISTS arg_USES)
    get_target_property(used_flags sigil_${used} SIGIL_LINK_FLAGS)
    list(APPEND flags ${used_flags})
  endforeach()
  # An archive must come after all that use it, so the last mention is the one to keep.
  list(REVERSE flags)
  list(REMOVE_DUPLICATES flags)
  list(REVERSE flags)
  set_target_properties(${target} PROPERTIES SIGIL_LINK_FLAGS "${flags}")
  list(JOIN flags " " line)
  foreach(module IN LISTS arg_MODULES)
    set_property(GLOBAL APPEND_STRING PROPERTY SIGIL_MODULE_LINES "${module} ${line}\n")
  endforeach()
endfunction()

sigil_add_runtime(core SOURCES core/*.cpp MODULES *)
sigil_add_runtime(basics
  SOURCES native/console.cpp native/list.cpp native/math.cpp native/numeric.cpp native/random.cpp native/string*.cpp
  LINK -l:libutf8proc.a
  MODULES console list map math numeric random string)
sigil_add_runtime(crypto SOURCES native/crypto.cpp LINK -lcrypto MODULES crypto)
sigil_add_runtime(json SOURCES native/json*.cpp MODULES json)
sigil_add_runtime(regex SOURCES native/regex*.cpp USES basics LINK -lpcre2-8 MODULES regex)
sigil_add_runtime(url SOURCES native/url*.cpp LINK -lidn2 MODULES url)

add_subdirectory(fiber)
add_subdirectory(world)
add_subdirectory(io)
add_subdirectory(test)

get_property(module_lines GLOBAL PROPERTY SIGIL_MODULE_LINES)
file(CONFIGURE OUTPUT ${SIGIL_LIBRARY_DIR}/modules.txt CONTENT "${module_lines}")
