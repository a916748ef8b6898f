sigil_add_phase(syntax sigilc_base)

find_program(RE2C re2c REQUIRED)
add_custom_command(
  OUTPUT lexer.cpp
  COMMAND ${RE2C} -W --input-encoding utf8 --no-generation-date --no-debug-info
          -o lexer.cpp ${PROJECT_SOURCE_DIR}/grammar/lexer.re
  DEPENDS ${PROJECT_SOURCE_DIR}/grammar/lexer.re
  VERBATIM)
target_sources(sigilc_syntax PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/lexer.cpp)
