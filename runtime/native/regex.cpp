// Caches compiled patterns, chooses their matcher, and turns matches into values.
#include "sigil/native/regex.h"

#include "sigil/core/text.h"
#include "sigil/native/regex_backtracker.h"
#include "sigil/native/regex_parser.h"
#include "sigil/native/regex_pcre.h"
#include "sigil/native/string.h"

namespace sigil::regex {
namespace {

struct Compiled {
  std::expected<Pattern, String> pattern;
  std::optional<PcrePattern> pcre{};
  std::optional<Program> program{}; ///< Compiled when it is first needed.
};

/// Valid until the next call.
Compiled& getCompiled(const String& flags, const String& pattern) {
  constexpr std::size_t cacheSize = 1024;
  static std::vector<Compiled> cache;
  static Map<Tuple<String, String>, Int> indices;
  Tuple<String, String> key{flags, pattern};
  if (const Int* index = indices.find(key))
    return cache[*index];
  if (cache.size() == cacheSize) {
    cache.clear();
    indices = {};
  }
  indices.set(std::move(key), static_cast<Int>(cache.size()));
  Compiled& compiled = cache.emplace_back(parsePattern(flags, pattern));
  if (compiled.pattern)
    compiled.pcre = PcrePattern::translate(*compiled.pattern);
  return compiled;
}

class Matcher {
public:
  Matcher(const String& flags, const String& input, const String& pattern, Site site)
      : compiled_(getCompiled(flags, pattern)), input_(input), pattern_(pattern), site_(site),
        subject_(bytesOf(input)) {
    if (!compiled_.pattern)
      fault(site, compiled_.pattern.error());
    if (compiled_.pattern->matchesUnits && !input.isAscii()) {
      for (const String& unit : string::split(String(), input))
        separateUnits_ += bytesOf(unit);
      subject_ = separateUnits_;
    }
  }

  std::string_view subject() const { return subject_; }

  /// Looks for a match from a byte offset of the subject on.
  bool search(std::size_t offset) {
    MatchStatus status = MatchStatus::LimitExceeded;
    if (compiled_.pcre && !backtracker_)
      status = compiled_.pcre->search(subject_, offset, spans_);
    if (status == MatchStatus::LimitExceeded)
      status = getBacktracker().search(offset, spans_);
    if (status == MatchStatus::LimitExceeded)
      fail(concat("backtracks too much on an input of length "_s, toText(input_.length()),
                  "; avoid nested repeats like (a+)+"_s));
    return status == MatchStatus::Found;
  }

  std::string_view getGroup(std::size_t index) const {
    const std::size_t start = spans_[2 * index];
    return start == unsetOffset ? "" : subject_.substr(start, spans_[2 * index + 1] - start);
  }

  String getGroupText(std::size_t index) const {
    std::string_view bytes = getGroup(index);
    if (separateUnits_.empty())
      return partOf(input_, bytes);
    String text; // Appending joins the halves again.
    for (; !bytes.empty(); bytes.remove_prefix(codePointAt(bytes.data()).size))
      text.append(toText(codePointAt(bytes.data()).value));
    return text;
  }

  List<String> listCaptures() const {
    List<String> texts;
    for (std::size_t index = 1; index < spans_.size() / 2; ++index)
      texts.push(getGroupText(index));
    return texts;
  }

private:
  Backtracker& getBacktracker() {
    if (!compiled_.program)
      compiled_.program = compileProgram(*compiled_.pattern);
    if (!compiled_.program)
      fail("has more than 1,000,000 parts once its counted repeats are written out"_s);
    return backtracker_ ? *backtracker_ : backtracker_.emplace(*compiled_.pattern, *compiled_.program, subject_);
  }

  [[noreturn]] void fail(const String& reason) const {
    fault(site_, concat("the regular expression /"_s, pattern_, "/ "_s, reason));
  }

  Compiled& compiled_;
  const String& input_;
  const String& pattern_;
  Site site_;
  std::string separateUnits_;
  std::string_view subject_;
  std::optional<Backtracker> backtracker_;
  Spans spans_;
};

} // namespace

Option<String> problem(const String& flags, const String& pattern) {
  const Compiled& compiled = getCompiled(flags, pattern);
  if (compiled.pattern)
    return None{};
  return Some<String>{compiled.pattern.error()};
}

Bool isMatch(const String& flags, const String& input, const String& pattern, Site site) {
  return Matcher(flags, input, pattern, site).search(0);
}

List<Match> matches(const String& flags, const String& input, Int limit, const String& pattern, Site site) {
  Matcher matcher(flags, input, pattern, site);
  const std::string_view bytes = matcher.subject();
  List<Match> found;
  const char* lastEnd = bytes.data();
  Int end = 0;
  for (std::size_t from = 0; found.size() != limit && matcher.search(from);) {
    const std::string_view whole = matcher.getGroup(0);
    const String full = matcher.getGroupText(0);
    const Int start = end + static_cast<Int>(countUnits({lastEnd, whole.data()}));
    end = start + full.length();
    lastEnd = whole.data() + whole.size();
    found.push({matcher.listCaptures(), end, full, start});
    from = lastEnd - bytes.data();
    if (whole.empty() && from == bytes.size())
      break;
    if (whole.empty())
      from += codePointAt(lastEnd).size;
  }
  return found;
}

String expand(ListView<String> captures, const String& full, const String& replacement) {
  String result;
  std::string_view rest = bytesOf(replacement);
  for (std::size_t at = rest.find('$'); at != std::string_view::npos && at + 1 < rest.size(); at = rest.find('$')) {
    const char name = rest[at + 1];
    const bool isGroup = name >= '1' && name <= '9' && name - '0' <= captures.size();
    result.append(validText(rest.substr(0, at)));
    result.append(isGroup ? captures[name - '1'] : name == '&' ? full : "$"_s);
    rest.remove_prefix(isGroup || name == '&' || name == '$' ? at + 2 : at + 1);
  }
  return concat(std::move(result), validText(rest));
}

} // namespace sigil::regex
