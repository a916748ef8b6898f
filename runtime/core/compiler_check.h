// Rejects a C++ compiler that is too old. bootstrap.sh, CMake and sigilc preprocess this file to get the message.
#ifndef SIGIL_COMPILER_CHECK_H
#define SIGIL_COMPILER_CHECK_H

#define SIGIL_QUOTE(...) #__VA_ARGS__
#define SIGIL_PRAGMA(...) _Pragma(SIGIL_QUOTE(__VA_ARGS__))
#define SIGIL_REJECT_VERSION(found, minimum) SIGIL_PRAGMA(GCC error SIGIL_QUOTE(found is too old; minimum is required))

// clang-format off
#if defined(__clang__) && __clang_major__ < 22
SIGIL_REJECT_VERSION(clang __clang_major__.__clang_minor__.__clang_patchlevel__, clang 22 or GCC 16 or later)
#elif !defined(__clang__) && __GNUC__ < 16
SIGIL_REJECT_VERSION(GCC __GNUC__.__GNUC_MINOR__.__GNUC_PATCHLEVEL__, GCC 16 or clang 22 or later)
#else
// clang uses the C++ library of whichever GCC it finds.
#include <version>
#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE < 16
SIGIL_REJECT_VERSION(libstdc++ _GLIBCXX_RELEASE, the libstdc++ of GCC 16 or later)
#endif
#endif
// clang-format on

#endif
