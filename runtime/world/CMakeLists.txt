sigil_add_runtime(world SOURCES *.cpp USES fiber MODULES featureFlags world)
