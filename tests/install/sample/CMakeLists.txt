cmake_minimum_required(VERSION 4.4)
project(sample LANGUAGES NONE)

find_package(Sigil 0.1 REQUIRED)
sigil_add_executable(greeter src/main.sigil)

enable_testing()
add_test(NAME greets COMMAND Sigil::greeter)
set_tests_properties(greets PROPERTIES PASS_REGULAR_EXPRESSION "^Hello")
