#pragma once

#include "sigil/core/core.h"

namespace sigil::world {

/// Where an installed world steps in. All are null in a program that has no world.
struct Hooks {
  /// Sees each message that §io or console would write; true means that it must not be written.
  bool (*log)(const String& message) = nullptr;
  /// Stands in for the random source: a draw from min..max inclusive.
  Int (*draw)(Int min, Int max, Site site) = nullptr;
  /// Sees each §time.sleepMs.
  void (*sleep)(Int ms) = nullptr;
  /// Turns the scheduler's idea of epoch milliseconds into the world's.
  Int (*now)(Int epochMs) = nullptr;
};

inline Hooks hooks;

} // namespace sigil::world
