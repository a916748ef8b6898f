// Lists, maps and strings against simple models, with old versions kept alive at random.
#include "sigil/core/core.h"
#include "sigil/core/random.h"
#include "sigil/core/text_buffer.h"

#include <algorithm>
#include <doctest/doctest.h>
#include <string>
#include <vector>

using namespace sigil;

namespace {

/// An item that knows how many of its kind exist.
class Counted {
public:
  static inline Int live = 0;

  explicit Counted(Int value = 0) : value_(value) { ++live; }
  Counted(const Counted& other) : Counted(other.value_) {}
  Counted& operator=(const Counted&) = default;
  ~Counted() { --live; }

  Int value() const { return value_; }
  friend bool operator==(const Counted&, const Counted&) = default;
  /// Poor on purpose, so that keys collide.
  friend Hash hashOf(const Counted& key) { return key.value_ / 3; }

private:
  Int value_;
};

template <class Value, class Model>
struct Version {
  Value value;
  Model model;
};

/// Changes a few versions of a value at random. Each step takes one of them, by move or by copy, and replaces one.
template <class Value, class Model>
void exercise(int steps, auto change, auto agrees) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    Random random(seed);
    std::vector<Version<Value, Model>> versions(1 + seed % 4);
    const auto any = [&]() -> auto& { return versions[random.between(0, std::ssize(versions) - 1)]; };
    for (int step = 0; step < steps; ++step) {
      auto& source = any();
      const bool fork = random.between(0, seed < 12 ? 2 : 40) == 0;
      const Version<Value, Model> other = random.between(0, 9) == 0 ? any() : Version<Value, Model>();
      Version<Value, Model> next = fork ? source : std::exchange(source, {});
      change(next.value, next.model, other, random);
      auto& target = fork ? any() : source;
      target = std::move(next);
      if (!agrees(target.value, target.model) || !agrees(source.value, source.model))
        FAIL("seed ", seed, ", step ", step);
    }
    for (const auto& version : versions)
      CHECK(agrees(version.value, version.model));
  }
  CHECK(Counted::live == 0);
}

std::u16string unitsOf(const String& text) {
  std::u16string units;
  for (std::size_t at = 0; at < text.byteSize(); at += codePointAt(text.data() + at).size) {
    const Char character = codePointAt(text.data() + at).value;
    if (detail::needsPair(character))
      units += static_cast<char16_t>(detail::highSurrogateOf(character));
    else if (detail::isLowSurrogate(character) && !units.empty() && detail::isHighSurrogate(units.back()))
      return u"halves that were not joined";
    units += static_cast<char16_t>(detail::needsPair(character) ? detail::lowSurrogateOf(character) : character);
  }
  return units;
}

String textOf(std::u16string_view units) {
  String text;
  for (const char16_t unit : units)
    text.append(toText(Char{unit}));
  return text;
}

std::u16string randomUnits(Random& random) {
  constexpr std::u16string_view alphabet = u"ab\u00E9\u65E5\uD55C\uFF21\U0001F680";
  const Int kinds = random.between(0, 2) == 0 ? 2 : std::ssize(alphabet);
  std::u16string units(random.between(0, random.between(0, 5) == 0 ? 150 : 6), u' ');
  for (char16_t& unit : units)
    unit = alphabet[random.between(0, kinds - 1)];
  return units;
}

std::string shown(const auto& value) { return encodeUtf8(literalText(value)); }

struct Leaf {};
struct Node;
using Tree = BoxedSum<Leaf, Node>;
struct Node {
  Tree _0;
  Counted _1;
};

template <int Index>
struct Numbered {
  Counted _0;
};

template <template <class...> class Kind, int... Indices>
Kind<Leaf, Numbered<Indices>...> wideSum(std::integer_sequence<int, Indices...>);

} // namespace

TEST_CASE("lists agree with vectors") {
  using Model = std::vector<Int>;
  const auto change = [](List<Counted>& list, Model& model, const auto& other, Random& random) {
    const Int item = random.between(0, 1000);
    const Int cut = std::min(list.size(), random.between(0, list.size() > 300 ? 300 : 2));
    switch (random.between(0, 8)) {
    case 0:
      list = std::move(list).rest(cut);
      model.erase(model.begin(), model.begin() + cut);
      break;
    case 1:
      list = list.first(list.size() - cut);
      model.resize(model.size() - cut);
      break;
    case 2:
      list = concat(std::move(list), other.value);
      model.insert(model.end(), other.model.begin(), other.model.end());
      break;
    case 3:
      list = concat(other.value, std::move(list));
      model.insert(model.begin(), other.model.begin(), other.model.end());
      break;
    case 4:
      if (!list.empty()) {
        list.own()[0] = Counted(item);
        model[0] = item;
      }
      break;
    case 5:
    case 6:
      list = prepend(Counted(item), std::move(list));
      model.insert(model.begin(), item);
      break;
    default: list = append(std::move(list), Counted(item)); model.push_back(item);
    }
  };
  exercise<List<Counted>, Model>(600, change, [](const List<Counted>& list, const Model& model) {
    return std::ranges::equal(list, model, {}, &Counted::value);
  });
}

TEST_CASE("an accumulator grows in place, also while its last version is alive") {
  List<Int> numbers;
  String text;
  int moves = 0;
  for (Int number = 0; number < 10'000; ++number) {
    const List<Int> oldNumbers = numbers;
    const String oldText = text;
    const bool atBack = number % 2 == 0;
    numbers = atBack ? append(numbers, number) : prepend(number, numbers);
    text = atBack ? concat(text, "é"_s) : concat("é"_s, text);
    if (number < 200)
      continue;
    moves += static_cast<int>(numbers.begin() + (atBack ? 0 : 1) != oldNumbers.begin());
    moves += static_cast<int>(text.data() + (atBack ? 0 : 2) != oldText.data());
  }
  CHECK(moves < 40);
}

TEST_CASE("a list whose item holds the list is still freed") {
  {
    auto functions = append(List<Fn<Int()>>(), [item = Counted(7)] { return item.value(); });
    functions = append(functions, [functions] { return functions[0]() + 1; });
    CHECK(functions[1]() == 8);
  }
  CHECK(Counted::live == 0);
}

TEST_CASE("maps agree with lists of entries") {
  using Model = std::vector<std::pair<Int, Int>>;
  using Subject = Map<Counted, Counted>;
  const auto change = [](Subject& map, Model& model, const auto&, Random& random) {
    const Int key = random.between(0, 120);
    const auto place = std::ranges::find(model, key, &Model::value_type::first);
    const Counted* found = map.find(Counted(key));
    REQUIRE((found != nullptr ? found->value() : -1) == (place != model.end() ? place->second : -1));
    if (const Int value = random.between(0, 99); value < 30) {
      map.remove(Counted(key));
      std::erase_if(model, [&](const auto& entry) { return entry.first == key; });
    } else {
      map.set(Counted(key), Counted(value));
      (place != model.end() ? *place : model.emplace_back()) = {key, value};
    }
  };
  exercise<Subject, Model>(500, change, [](const Subject& map, const Model& model) {
    Model entries;
    map.forEach([&](const Counted& key, const Counted& value) { entries.emplace_back(key.value(), value.value()); });
    return entries == model && map.size() == std::ssize(model);
  });
}

TEST_CASE("maps compare and hash without regard to order") {
  Map<String, Float> up;
  Map<String, Float> down;
  for (Int key = 0; key < 50; ++key) {
    up.set(toText(key), 0.0);
    down.set(toText(49 - key), -0.0);
  }
  CHECK((up == down));
  CHECK(hashOf(up) == hashOf(down));
  down.set("7"_s, 1);
  CHECK_FALSE((up == down));
}

TEST_CASE("strings agree with UTF-16") {
  using Model = std::u16string;
  const auto change = [](String& text, Model& model, const auto& other, Random& random) {
    const Model piece = randomUnits(random);
    const Int slack = std::min<Int>(text.length() / 2, model.size() > 1500 ? 700 : 40);
    const Int from = random.between(0, 1) * random.between(0, slack);
    const Int to = text.length() - random.between(0, 1) * random.between(0, slack);
    REQUIRE((text < other.value) == (model < other.model));
    REQUIRE((textOf(piece) <= text) == (piece <= model));
    REQUIRE((text == other.value) == (model == other.model));
    for (Int index = random.between(0, text.length()), left = 3; left > 0 && index < text.length(); --left, ++index)
      REQUIRE((unitsOf(text.slice(index, index + 1)) == model.substr(index, 1)));
    switch (random.between(0, 3)) {
    case 0:
      text = text.slice(from, to);
      model = model.substr(from, to - from);
      break;
    case 1:
      text = concat(textOf(piece), text);
      model.insert(0, piece);
      break;
    default: text = concat(std::move(text), textOf(piece), other.value); model += piece + other.model;
    }
  };
  exercise<String, Model>(120, change, [](const String& text, const Model& model) {
    return text.length() == std::ssize(model) && unitsOf(text) == model;
  });
}

TEST_CASE("peeling units off both ends of a text with surrogate pairs copies little") {
  std::u16string units;
  for (int copies = 0; copies < 200; ++copies)
    units += u"🚀🚀é";
  const String whole = textOf(units);
  String text = whole;
  for (std::size_t cut = 1; cut < 400; ++cut) {
    text = text.slice(1, text.length() - 1);
    REQUIRE((unitsOf(text.slice(0, 2)) == units.substr(cut, 2)));
    if (cut % 10 == 3)
      REQUIRE((unitsOf(concat(whole.slice(0, cut), whole.slice(cut, whole.length()))) == units));
  }
  text = text.slice(1, text.length() - 1).slice(0, 199);
  CHECK(text.data() == whole.data() + 800);
}

TEST_CASE("equal strings hash alike however they were made") {
  const String built = concat("a literal that is "_s, "long, with \0 and é"_s);
  CHECK((built == "a literal that is long, with \0 and é"_s));
  CHECK(hashOf(built) == hashOf("a literal that is long, with \0 and é"_s));
  CHECK(hashOf(built.slice(2, 9)) == hashOf("literal"_s));
  CHECK(("a"_s < "a\0"_s));
}

TEST_CASE("bytes that are not UTF-8 survive decoding and encoding") {
  CHECK(encodeUtf8(decodeUtf8("ok é🚀")) == "ok é🚀");
  const std::string_view invalid = "\xFF|\xE2\x82|\xC0\x80|\xED\xA0\x80|\xED\xB2\x80|é\xF0\x9F\x9A";
  for (std::size_t size = 0; size <= invalid.size(); ++size)
    CHECK(encodeUtf8(decodeUtf8(invalid.substr(0, size))) == invalid.substr(0, size));
  CHECK(decodeUtf8("a\xE9") == concat("a"_s, toText(Char{0xDCE9})));
  CHECK(decodeUtf8(invalid).length() == std::ssize(invalid) - 1);
  CHECK(encodeUtf8("한🚀"_s.slice(0, 2)) == "한�");
}

TEST_CASE("numbers print as in JavaScript") {
  CHECK(shown(listOf<Float>({1, -0.0, 0.1 + 0.2, 1.5e20, 1e21, 1e-6, 1.25e-7, 5e-324, -123.456, __builtin_inf()})) ==
        "[1,0,0.30000000000000004,150000000000000000000,1e+21,0.000001,1.25e-7,5e-324,-123.456,Infinity]");
  CHECK(shown(listOf<Int>({0, -1, 99'999'999, 100'000'000, INT64_MIN})) ==
        "[0,-1,99999999,100000000,-9223372036854775808]");
}

TEST_CASE("values print as literals") {
  Map<Char, Option<String>> map;
  CHECK(shown(map) == "{↦}");
  map.set(U'\'', Some<String>{"a\"\\\n"_s});
  map.set(U'λ', None{});
  CHECK(shown(Tuple<decltype(map), Unit, Bool>{map, {}, true}) == R"(({'\''↦Some("a\"\\\n"),'λ'↦None()},(),true))");
}

TEST_CASE("a cell is changed in place only when it is held once") {
  Tree tree = Node{Node{Leaf{}, Counted(1)}, Counted(2)};
  const Node* cell = &tree.as<Node>();
  CHECK(&tree.own<Node>() == cell);
  const Tree before = tree;
  CHECK(take(tree.as<Node>()._0, tree).is<Node>());
  tree.own<Node>()._1 = Counted(3);
  CHECK(before.as<Node>()._1.value() == 2);
  CHECK(before.as<Node>()._0.is<Node>());
  tree = tree.as<Node>()._0;
  CHECK(tree.as<Node>()._1.value() == 1);
}

TEST_CASE("descending frees a cell that is held once, and leaves a shared one whole") {
  Tree tree = Node{Node{Node{Leaf{}, Counted(1)}, Counted(2)}, Counted(3)};
  Tree top = tree;
  tree.descend<Node>(tree.as<Node>()._0);
  CHECK(top.unique());
  CHECK(top.as<Node>()._0.as<Node>()._1.value() == 2);
  top = Leaf{};
  CHECK(tree.unique());
  tree.descend<Node>(tree.as<Node>()._0);
  CHECK(tree.unique());
  CHECK(tree.as<Node>()._1.value() == 1);
}

TEST_CASE_TEMPLATE("a sum may have many variants", Wide, decltype(wideSum<Sum>(std::make_integer_sequence<int, 12>())),
                   decltype(wideSum<BoxedSum>(std::make_integer_sequence<int, 12>()))) {
  Wide sum = Numbered<11>{Counted(5)};
  const Wide copy = sum;
  sum = Leaf{};
  CHECK(sum.template is<Leaf>());
  CHECK(copy.tag() == 12);
  CHECK(copy.template as<Numbered<11>>()._0.value() == 5);
  CHECK(Counted::live == 1);
}

TEST_CASE("a variant of one number needs no cell unless the number is huge") {
  using Value = BoxedSum<Leaf, Some<Int>, Ok<Bool>, Err<Char>, Node>;
  constexpr Int edge = Int{1} << 54;
  for (const Int number : {Int{0}, Int{-1}, edge - 1, -edge, edge, -edge - 1, Int{INT64_MAX}, Int{INT64_MIN}}) {
    const Value value = Some<Int>{number};
    CHECK(value.tag() == 1);
    CHECK(value.as<Some<Int>>()._0 == number);
    CHECK(value.unique() == (number >= edge || number < -edge));
  }
  CHECK(Value(Ok<Bool>{true}).as<Ok<Bool>>()._0);
  CHECK(Value(Ok<Bool>{false}).is<Ok<Bool>>());
  CHECK(Value(Err<Char>{U'🚀'}).as<Err<Char>>()._0 == U'🚀');
}

TEST_CASE("a sum that keeps its tag inside its String tells every text from every other variant") {
  using Outcome = ConcurrentOutcome<Int, String>;
  static_assert(sizeof(Outcome) == sizeof(String) && sizeof(Option<String>) == sizeof(String));
  std::string bytes;
  for (int size = 0; size <= 40; ++size, bytes += size % 2 == 0 ? '\x10' : '\0') {
    Outcome outcome = Failure<String>{decodeUtf8(bytes)};
    const Outcome copy = outcome;
    outcome = Success<Int>{-1};
    CHECK(outcome.tag() == 0);
    CHECK(outcome.as<Success<Int>>()._0 == -1);
    CHECK(copy.tag() == 1);
    CHECK(encodeUtf8(copy.as<Failure<String>>()._0) == bytes);
    outcome = Aborted{};
    CHECK(outcome.tag() == 2);
    CHECK(outcome != copy);
  }
}

TEST_CASE("long chains are freed on a small stack") {
  {
    Tree tree = Leaf{};
    Fn<Int()> function = [] { return Int{0}; };
    for (Int link = 0; link < 300'000; ++link) {
      tree = Node{std::move(tree), Counted(link)};
      function = [inner = std::move(function), item = Counted(link)] { return item.value(); };
    }
    CHECK(function() == 299'999);
  }
  CHECK(Counted::live == 0);
}

TEST_CASE("a long literal leaves the pools alone, since the optimiser is told that it changes no memory") {
  using namespace sigil::literals;
  const sigil::detail::Pools before = sigil::detail::pools;
  const sigil::String text = "used here for the first time"_s;
  CHECK(__builtin_memcmp(&before, &sigil::detail::pools, sizeof before) == 0);
  CHECK(text.length() == 28);
}
