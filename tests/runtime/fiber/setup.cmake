# Leaks are found by counting the blocks that the runtime takes from malloc; see property.cpp.
target_link_options(${target} INTERFACE -Wl,--wrap=malloc,--wrap=free)
# Traces are read with llvm::json.
target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(${target} PUBLIC LLVMSupport)
