sigil_add_runtime(fiber
  SOURCES *.cpp ../native/clock.cpp ../native/time*.cpp ../native/stream.cpp ../native/task.cpp
  MODULES clock fiber stream task time)
sigil_add_runtime(isolate SOURCES ../native/isolate.cpp USES fiber CATCHES_FAULTS MODULES isolate)
