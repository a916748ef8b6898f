// What a program means. Values are never changed or moved, so nothing here can repeat a mistake of the back end.
#pragma once

#include "types.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

namespace differential {

struct Value;
using Values = std::vector<Value>;

struct Value {
  Kind kind = Kind::Unit;
  int64_t integer = 0;
  double real = 0;
  std::u16string text = {};
  std::shared_ptr<const Variant> variant = {};
  /// Fields, items, or a map's entries as pairs.
  std::shared_ptr<const Values> parts = {};
  std::shared_ptr<const std::function<Value(const Values&)>> function = {};

  const Values& items() const { return *parts; }
  const Value& operator[](size_t index) const { return items()[index]; }
  int64_t size() const { return std::ssize(items()); }
  bool isTrue() const { return integer != 0; }
  Value operator()(const Values& arguments) const;
  bool operator==(const Value& other) const;
};

Value intValue(int64_t integer);
Value floatValue(double real);
Value boolValue(bool holds);
Value stringValue(std::u16string text);
Value listValue(Values items, Kind kind = Kind::List);
Value variantValue(const Variant& variant, Values fields = {});
Value functionValue(std::function<Value(const Values&)> function);

/// The map's entry for the key, or null.
const Value* findEntry(const Value& map, const Value& key);
Value withEntry(const Value& map, const Value& key, const Value& value);

std::string toUtf8(const std::u16string& text);
std::string literalText(const Value& value);
/// What `"" + value` gives.
std::u16string plainText(const Value& value);

/// The variables in scope.
class Environment {
public:
  Environment with(std::string name, Value value) const;
  const Value& operator[](const std::string& name) const;

private:
  struct Binding;
  std::shared_ptr<const Binding> last_;
};

struct Fault {
  std::string message;
  /// With loops fused, a later one may fault first.
  bool mayBeAnother = false;
};

/// `§fiber.fail` on its way out.
struct Failure {
  Value message;
};

/// The program is no use as a test: it runs too long, or the language leaves its result open.
struct Unusable {};

struct RegionPlan {
  std::string name;
  int64_t width = 1;
  int64_t windowMs = 0;
  std::optional<Value> stopOn = {};
  Values children = {};
};

/// The output and the virtual clock of the program that is being evaluated.
class Machine {
public:
  void spend(int64_t steps);
  void print(std::string line);
  void sleep(int64_t ms);
  Value runRegion(const RegionPlan& plan);
  std::string output() const;
  int64_t now() const { return now_.time; }

  unsigned callDepth = 0;

private:
  /// What one timer sets off happens in a known order; two timers of the same time have none.
  struct Moment {
    int64_t time = 0;
    unsigned cause = 0;
  };
  struct Printed {
    unsigned cause;
    std::string text;
  };

  Value runChild(const RegionPlan& plan, size_t index);
  Moment latest(Moment first, Moment second);

  Moment now_;
  unsigned causes_ = 0;
  unsigned regionDepth_ = 0;
  int64_t fuel_ = 30'000;
  std::map<int64_t, Printed> printed_;
};

extern Machine machine;

} // namespace differential
