// Standard output and standard error. What is written to the two appears in the order in which it was written.
#pragma once

#include "sigil/core/show.h"

namespace sigil {

/// Buffered, unless standard output is a terminal. If its reader has gone, the program ends quietly with status 141.
void writeOutput(const String& text);
void writeOutputLine(const String& text);
void writeError(const String& text);

/// To be called before the program waits, forks, or lets a child process write to the same place.
void flushOutput();

/// `hook` runs before bytes go to either stream, so that a status line can be taken down. Null removes it.
void setBeforeWrite(void (*hook)());

/// Prints the value of `main`.
inline void printResult(Unit) {}
inline void printResult(Never) {}
inline void printResult(const String& text) { writeOutputLine(text); }
template <class T>
void printResult(const T& value) {
  writeOutputLine(literalText(value));
}

namespace detail {

// For the last words of a program: these neither allocate nor fault.
void flushOutputOrDrop();
void writeErrorBytes(const char* bytes, std::size_t size);

} // namespace detail
} // namespace sigil
