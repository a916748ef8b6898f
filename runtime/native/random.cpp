#include "sigil/native/random.h"

#include "sigil/core/random.h"
#include "sigil/world/hooks.h"

namespace sigil::random {

Int intBetween(Int first, Int second, Site site) {
  const Int low = first < second ? first : second;
  const Int high = first < second ? second : first;
  return world::hooks.draw != nullptr ? world::hooks.draw(low, high, site) : programRandom().between(low, high);
}

} // namespace sigil::random
