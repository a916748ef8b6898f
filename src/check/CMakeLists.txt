sigil_add_phase(check sigilc_modules)
# The other style rules use the names of the syntax tree, which clash with those of the typed tree.
set_source_files_properties(style/typed.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
