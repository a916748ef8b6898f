add_executable(limits limits_test.cpp)
target_link_libraries(limits PRIVATE doctest_main sigilc_driver)
add_dependencies(limits sigilc)
add_test(NAME limits COMMAND limits)
