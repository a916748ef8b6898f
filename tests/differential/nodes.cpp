// The forms of expression that involve no choice.
#include "generator.h"

namespace differential {

Expr Expr::spelled(std::string source) const {
  Expr same = *this;
  same.text = std::move(source);
  return same;
}

void Scope::add(const Expr& read, Type type, int fieldDepth) {
  const std::vector<Variant> variants = variantsOf(type);
  if (fieldDepth > 0 && !variants.empty() && variants[0].isRecord())
    for (size_t index = 0; index < variants[0].fields.size(); ++index)
      add({read.text + "." + variants[0].fieldNames[index], [=](const Environment& in) { return read(in)[index]; }},
          variants[0].fields[index], fieldDepth - 1);
  places.push_back({read, type});
}

Scope Scope::allowing(Row row) const {
  Scope inner = *this;
  inner.allowed = row;
  return inner;
}

Expr constant(std::string text, const Value& value) {
  return {std::move(text), [=](const Environment&) { return value; }};
}

Expr variable(const std::string& name) {
  return {name, [=](const Environment& in) { return in[name]; }};
}

Expr applied(const Operation& operation, const Exprs& arguments) {
  std::string text;
  for (const char* next = operation.form.c_str(); *next != 0; ++next)
    text += *next == '$' ? arguments[*++next - '0'].text : std::string(1, *next);
  return {text, [arguments, apply = operation.apply](const Environment& in) {
            Values values;
            for (const Expr& argument : arguments)
              values.push_back(argument(in));
            return apply(values);
          }};
}

static Words textsOf(const Exprs& exprs) {
  Words texts;
  for (const Expr& expr : exprs)
    texts.push_back(expr.text);
  return texts;
}

Expr constructed(const Variant& variant, const Exprs& fields) {
  const auto construct = [=](const Values& values) { return variantValue(variant, values); };
  return applied({"", {}, nullptr, construct}, fields).spelled(variant.spell(textsOf(fields)));
}

Expr called(const Expr& function, const Exprs& arguments) {
  Exprs all = arguments;
  all.insert(all.begin(), function);
  const auto call = [](const Values& values) { return values[0]({values.begin() + 1, values.end()}); };
  return applied({"", {}, nullptr, call}, all).spelled(function.text + "(" + join(textsOf(arguments)) + ")");
}

Expr matched(const Expr& subject, const std::vector<Arm>& arms) {
  Words texts;
  for (const Arm& arm : arms)
    texts.push_back(arm.pattern.text + (arm.guard ? " when " + arm.guard->text : "") + "=>" + arm.body.text);
  return {"(match " + subject.text + " {\n" + join(texts, "|\n") + "\n})", [=](const Environment& in) {
            const Value value = subject(in);
            for (const Arm& arm : arms)
              if (Environment inner = in;
                  arm.pattern.matches(value, inner) && (!arm.guard || (*arm.guard)(inner).isTrue()))
                return arm.body(inner);
            throw std::logic_error("the generator left a match incomplete");
          }};
}

Expr bound(const Pattern& pattern, const Expr& value, const Expr& body) {
  const bool continues = body.text.starts_with("(l ");
  return matched(value, {{pattern, {}, body}})
      .spelled("(l " + pattern.text + "=" + value.text + ";\n" + (continues ? body.text.substr(1) : body.text + ")"));
}

Expr chosen(const Expr& condition, const Expr& yes, const Expr& no) {
  return matched(condition,
                 {{{.test = "true", .text = "true"}, {}, yes}, {{.test = "false", .text = "false"}, {}, no}});
}

Expr printed(const Expr& text) {
  return {"§io.println(" + text.text + ")", [=](const Environment& in) {
            machine.print(toUtf8(text(in).text));
            return Value{};
          }};
}

Pattern named(const std::string& name) { return {.name = name, .text = name}; }

Value closure(const Words& parameters, const Expr& body, const Environment& environment) {
  return functionValue([=](const Values& arguments) {
    Environment inner = environment;
    for (size_t index = 0; index < parameters.size(); ++index)
      inner = inner.with(parameters[index], arguments[index]);
    return body(inner);
  });
}

std::string definition(const Words& names, const Types& types, Row row, Type result, const Expr& body) {
  Words parameters;
  for (size_t index = 0; index < names.size(); ++index)
    parameters.push_back(names[index] + ":" + types[index]->text);
  return "(" + join(parameters) + ")=>" + rowText(row) + result->text + "=" + body.text;
}

} // namespace differential
