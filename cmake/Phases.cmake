find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

# Most of the time to compile or lint a file goes to LLVM's headers, so a full build takes each folder as one unit.
# File-local names must therefore differ within a folder. The `dev` preset compiles file by file, to rebuild little.
string(COMPARE NOTEQUAL "${CMAKE_BUILD_TYPE}" Dev SIGIL_UNITY)

# sigil_add_phase(NAME DEPENDENCY...) builds the current folder as the library sigilc_NAME.
function(sigil_add_phase name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(sigilc_${name} STATIC ${sources})
  target_include_directories(sigilc_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(sigilc_${name} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  target_link_libraries(sigilc_${name} PUBLIC LLVMSupport ${ARGN})
  set_target_properties(sigilc_${name} PROPERTIES UNITY_BUILD ${SIGIL_UNITY} UNITY_BUILD_MODE GROUP)
  if(SIGIL_UNITY)
    # g++ treats the included sources as headers.
    target_compile_options(sigilc_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()
