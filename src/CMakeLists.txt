# Phases link one way only: each may use those before it.
add_subdirectory(base)
add_subdirectory(syntax)
add_subdirectory(modules)
add_subdirectory(check)
add_subdirectory(ir)
add_subdirectory(emit)
add_subdirectory(driver)
