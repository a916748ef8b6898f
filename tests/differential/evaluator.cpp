#include "evaluator.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/SaveAndRestore.h>

#include <charconv>
#include <cmath>

namespace differential {
namespace {

std::string quoted(const std::u16string& text, char quote) {
  std::string result(1, quote);
  for (const char byte : toUtf8(text)) {
    if (byte == quote || byte == '\\' || byte == '\n')
      result += '\\';
    result += byte == '\n' ? 'n' : byte;
  }
  return result + quote;
}

std::string floatText(double real) {
  char digits[64];
  return real == 0 ? "0"
                   : std::string(digits, std::to_chars(digits, std::end(digits), real, std::chars_format::fixed).ptr);
}

} // namespace

Machine machine;

Value Value::operator()(const Values& arguments) const {
  const llvm::SaveAndRestore<unsigned> depth(machine.callDepth, machine.callDepth + 1);
  if (machine.callDepth > 60)
    throw Unusable{};
  return (*function)(arguments);
}

bool Value::operator==(const Value& other) const {
  machine.spend(1);
  if (kind == Kind::Map)
    return size() == other.size() && llvm::all_of(items(), [&](const Value& entry) {
             const Value* same = findEntry(other, entry[0]);
             return same && *same == entry;
           });
  return integer == other.integer && real == other.real && text == other.text &&
         (!variant || variant->name == other.variant->name) && (!parts || items() == other.items());
}

Value intValue(int64_t integer) { return {.kind = Kind::Int, .integer = integer}; }
Value boolValue(bool holds) { return {.kind = Kind::Bool, .integer = holds}; }

Value floatValue(double real) {
  if (real != 0 && (std::abs(real) > 1e15 || std::abs(real) < 1e-6))
    throw Unusable{};
  return {.kind = Kind::Float, .real = real};
}

Value stringValue(std::u16string text) {
  machine.spend(std::ssize(text) / 8);
  return {.kind = Kind::String, .text = std::move(text)};
}

Value listValue(Values items, Kind kind) {
  machine.spend(std::ssize(items));
  return {.kind = kind, .parts = std::make_shared<Values>(std::move(items))};
}

Value variantValue(const Variant& variant, Values fields) {
  Value value = listValue(std::move(fields), Kind::Declared);
  value.variant = std::make_shared<Variant>(variant);
  return value;
}

Value functionValue(std::function<Value(const Values&)> function) {
  return {.kind = Kind::Function, .function = std::make_shared<decltype(function)>(std::move(function))};
}

const Value* findEntry(const Value& map, const Value& key) {
  const auto found = llvm::find_if(map.items(), [&](const Value& entry) { return entry[0] == key; });
  return found == map.items().end() ? nullptr : &*found;
}

Value withEntry(const Value& map, const Value& key, const Value& value) {
  Values entries = map.items();
  if (const Value* old = findEntry(map, key))
    entries[old - map.items().data()] = listValue({(*old)[0], value});
  else
    entries.push_back(listValue({key, value}));
  return listValue(entries, Kind::Map);
}

std::string toUtf8(const std::u16string& text) {
  std::string bytes;
  if (!llvm::convertUTF16ToUTF8String(std::vector<llvm::UTF16>(text.begin(), text.end()), bytes))
    throw Unusable{};
  return bytes;
}

std::string literalText(const Value& value) {
  machine.spend(1);
  Words parts;
  if (value.parts)
    for (const Value& part : value.items())
      parts.push_back(value.kind == Kind::Map ? literalText(part[0]) + "↦" + literalText(part[1]) : literalText(part));
  switch (value.kind) {
  case Kind::Int: return std::to_string(value.integer);
  case Kind::Float: return floatText(value.real);
  case Kind::Bool: return value.isTrue() ? "true" : "false";
  case Kind::Char: return quoted(value.text, '\'');
  case Kind::String: return quoted(value.text, '"');
  case Kind::List: return "[" + join(parts) + "]";
  case Kind::Map: return parts.empty() ? "{↦}" : "{" + join(parts) + "}";
  case Kind::Declared: return value.variant->spell(parts);
  default: return "()";
  }
}

std::u16string plainText(const Value& value) {
  if (value.kind == Kind::String || value.kind == Kind::Char)
    return value.text;
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(literalText(value), units);
  return {units.begin(), units.end()};
}

struct Environment::Binding {
  std::string name;
  Value value;
  Environment outer;
};

Environment Environment::with(std::string name, Value value) const {
  Environment inner;
  inner.last_ = std::make_shared<Binding>(Binding{std::move(name), std::move(value), *this});
  return inner;
}

const Value& Environment::operator[](const std::string& name) const {
  return last_->name == name ? last_->value : last_->outer[name];
}

void Machine::spend(int64_t steps) {
  if ((fuel_ -= steps) < 0)
    throw Unusable{};
}

void Machine::print(std::string line) {
  Printed& printed = printed_.try_emplace(now_.time, Printed{now_.cause, ""}).first->second;
  if (printed.cause != now_.cause)
    throw Unusable{};
  printed.text += line + "\n";
}

void Machine::sleep(int64_t ms) { now_ = {now_.time + ms, ++causes_}; }

std::string Machine::output() const {
  std::string text;
  for (const auto& [time, printed] : printed_)
    text += printed.text;
  return text;
}

Machine::Moment Machine::latest(Moment first, Moment second) {
  if (first.time == second.time && first.cause != second.cause)
    return {first.time, ++causes_};
  return first.time > second.time ? first : second;
}

Value Machine::runChild(const RegionPlan& plan, size_t index) {
  try {
    return plan.children[index]({});
  } catch (Fault& fault) {
    // Siblings that have not been evaluated yet might print first.
    if (regionDepth_ > 1 || (plan.width > 1 && plan.children.size() > 1))
      throw Unusable{};
    fault.message += " (in region " + plan.name + ", child " + std::to_string(index) + ")";
    throw;
  }
}

/// Children cannot affect each other, so each runs to its end, with the clock set back to when it starts.
Value Machine::runRegion(const RegionPlan& plan) {
  const llvm::SaveAndRestore<unsigned> depth(regionDepth_, regionDepth_ + 1);
  const auto width = static_cast<size_t>(std::clamp<int64_t>(plan.width, 1, 1000));
  const auto byTime = [](Moment left, Moment right) { return left.time < right.time; };
  std::vector<Moment> freeSlots(width, now_);
  std::vector<Moment> starts;
  std::optional<Moment> stop;
  Moment end = now_;
  Values outcomes(plan.children.size(), variantValue({"Aborted"}));
  for (size_t index = 0; index < outcomes.size(); ++index) {
    Moment& slot = *std::min_element(freeSlots.begin(), freeSlots.end(), byTime);
    now_ = index == 0 ? slot : latest(slot, starts.back());
    if (index >= width && plan.windowMs > 0)
      now_ = latest(now_, {starts[index - width].time + plan.windowMs, ++causes_});
    if (stop && stop->time == now_.time && stop->cause != now_.cause)
      throw Unusable{};
    if (stop && stop->time <= now_.time)
      break;
    starts.push_back(now_);
    if (regionDepth_ > 1)
      now_.cause = ++causes_;
    const Value result = runChild(plan, index);
    const bool failed = result.variant->name == "Err";
    outcomes[index] = variantValue({failed ? "Failure" : "Success"}, result.items());
    try {
      if (failed && plan.stopOn && (*plan.stopOn)(result.items()).isTrue() && (!stop || now_.time < stop->time))
        stop = now_;
    } catch (const Fault&) {
      throw Unusable{};
    }
    end = latest(end, slot = now_);
  }
  now_ = end;
  return listValue(outcomes);
}

} // namespace differential
