// Checksums of files. Apart from file.h, because it links libcrypto.
#pragma once

#include "sigil/native/file.h"

namespace sigil::fileDigest {

Task<file::Outcome<String>> sha256(String path);

} // namespace sigil::fileDigest
