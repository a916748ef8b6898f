#include "check/resources/escape.h"

#include "check/flow/analysis.h"

namespace sigilc::check {

void checkEscapes(Context& context) {
  if (context.program.types.getOwnedTypes().empty()) {
    return;
  }
  flow::followResources(context, [&](const flow::Arrival& arrival) {
    const Local& resource = *arrival.scope->local;
    Diagnostic& error = context.error(Code::ResourceMisuse, arrival.range,
                                      "the resource " + quoted(resource.name) + " escapes its `using`");
    error.help(arrival.target.resource != 0
                   ? "it is disposed of when the body ends, so return what you read from it instead"
                   : "it is sent on a channel that outlives the body; make the channel inside the `using`");
    if (arrival.range.begin != resource.range.begin) {
      error.note(resource.range, "this function opens it here, and passes it to a callback");
    }
    return &error;
  });
}

} // namespace sigilc::check
