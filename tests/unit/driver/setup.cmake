add_dependencies(${target} sigilc)
