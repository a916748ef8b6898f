# These tests compile Sigil programs and run them against servers of their own.
find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)
target_link_libraries(${target} PUBLIC OpenSSL::SSL Threads::Threads)
add_dependencies(${target} sigilc sigil_runtime_sanitized)
