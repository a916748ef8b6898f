// Values as one-line Sigil literals.
#pragma once

#include "sigil/core/string.h"

namespace sigil {

void showText(String& out, const char* text);

void show(String& out, Int value);
inline void show(String& out, int value) { show(out, Int{value}); }
void show(String& out, Float value);
void show(String& out, Bool value);
void show(String& out, Char value);
void show(String& out, const String& value);
inline void show(String& out, Unit) { showText(out, "()"); }
inline void show(String&, Never) {}

template <class T>
void showField(String& out, const char* before, const T& field) {
  showText(out, before);
  show(out, field);
}

template <class... Fields>
void showVariant(String& out, const char* name, const Fields&... fields) {
  showText(out, name);
  showText(out, "(");
  [[maybe_unused]] const char* separator = "";
  [[maybe_unused]] const bool inOrder[] = {true, (showField(out, separator, fields), separator = ",", true)...};
  showText(out, ")");
}

template <class T>
String literalText(const T& value) {
  String out;
  show(out, value);
  return out;
}

} // namespace sigil
