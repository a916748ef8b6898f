# What generated C++ is compiled with. An endless Sigil loop must stay endless, and floats must round step by step.
# Programs have one thread. Copying a two-word value as a vector stalls on the two stores that made it.
# Branches predict a match, or where a coroutine resumes, better than a jump table does.
set(SIGIL_PROGRAM_FLAGS -std=c++26 -fno-rtti -fno-finite-loops -ffp-contract=off
  -fno-threadsafe-statics -fno-tree-slp-vectorize -fno-jump-tables)

# Parsing the runtime's headers is a quarter of a small build. g++ takes a precompiled header from a .gch folder in
# place of the first include when one of them fits, and otherwise passes over it, as clang++ always does.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(folder ${PROJECT_BINARY_DIR}/lib/sigil/precompiled/sigil/core/core.h.gch)
  file(MAKE_DIRECTORY ${folder})
  file(CONFIGURE OUTPUT precompiled.h CONTENT "#include \"sigil/core/core.h\"\n#include \"sigil/fiber/region.h\"\n")
  # Having found the header here once, g++ looks for it here again.
  file(CONFIGURE OUTPUT ${folder}/../core.h CONTENT "#include_next \"sigil/core/core.h\"\n")
  foreach(level O0 O2)
    foreach(exceptions -fexceptions -fno-exceptions)
      set(variant ${level}${exceptions})
      add_custom_command(OUTPUT ${folder}/${variant}
        COMMAND ${CMAKE_CXX_COMPILER} ${SIGIL_PROGRAM_FLAGS} -${level} ${exceptions} -I${PROJECT_BINARY_DIR}/include
                -MD -MF precompiled${variant}.d -x c++-header precompiled.h -o ${folder}/${variant}
        DEPENDS ${PROJECT_BINARY_DIR}/precompiled.h
        DEPFILE precompiled${variant}.d
        COMMENT "Precompiling the runtime's headers for -${level} ${exceptions}"
        VERBATIM)
      list(APPEND precompiled_headers ${folder}/${variant})
    endforeach()
  endforeach()
  add_custom_target(sigil_precompiled DEPENDS ${precompiled_headers})
  add_dependencies(sigil_runtime sigil_precompiled)
endif()
