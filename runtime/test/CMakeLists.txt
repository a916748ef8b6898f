sigil_add_runtime(test SOURCES *.cpp USES world MODULES test)
