// Whole files, and the names and punctuation that all parts of the grammar share.
#include "syntax/literals.h"
#include "syntax/parser.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/ConvertUTF.h>

namespace sigilc::syntax {
namespace {

using enum TokenKind;

/// Reports a source that is not UTF-8 text.
bool checkText(const SourceFile& source, Diagnostics& diagnostics) {
  const llvm::StringRef text = source.text();
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}) || text.take_front(4).contains('\0')) {
    diagnostics.error(Code::SourceEncoding, source.start(), "this file is UTF-16 or binary, not UTF-8")
        .help("save it as UTF-8");
    return false;
  }
  if (const llvm::UTF8* bad = text.bytes_begin(); llvm::isLegalUTF8String(&bad, text.bytes_end()) == 0) {
    const Loc loc = source.locAt(bad - text.bytes_begin());
    diagnostics.error(Code::SourceEncoding, {loc, loc + 1}, "invalid UTF-8: byte 0x" + llvm::utohexstr(*bad))
        .help("save the file as UTF-8");
    return false;
  }
  return true;
}

/// The sigil for a root that is spelt out, as in `stdlib::list`.
llvm::StringRef sigilFor(llvm::StringRef word) {
  return llvm::StringSwitch<llvm::StringRef>(word)
      .Case("stdlib", "§")
      .Case("core", "¶")
      .Case("world", "†")
      .Case("test", "※")
      .Case("src", "•")
      .Case("config", "¤")
      .Case("package", "☴")
      .Default("");
}

} // namespace

const File* parse(const SourceFile& source, Dialect dialect, Arena& arena, Diagnostics& diagnostics) {
  if (!checkText(source, diagnostics)) {
    return nullptr;
  }
  const Tokens tokens = tokenize(source);
  if (tokens.tokens.size() == 1 && tokens.comments.empty() && tokens.foreignComments.empty()) {
    diagnostics.error(Code::SourceEmpty, source.start(), "this file is empty")
        .help("the smallest program is `λmain()=>Unit=()`");
    return nullptr;
  }
  return Parser(source, tokens, dialect, arena, diagnostics).parseFile();
}

const File* Parser::parseFile() {
  std::vector<const Decl*> decls;
  while (!at(End) && !hasTooManyErrors()) {
    const Token& start = peek();
    try {
      if (at("mode") && &start == tokens_.tokens.data()) {
        modeDirective();
      } else {
        decls.push_back(declaration());
      }
    } catch (const Abandon&) {
      skipDeclaration(start);
    }
  }
  for (const Range comment : tokens_.foreignComments) {
    const Range opener{comment.begin, comment.begin + 2};
    report(Code::UnexpectedToken, opener, "`" + text(opener) + "` does not start a comment in Sigil")
        .help("a comment is written ⟦ like this ⟧");
  }
  if (failed()) {
    return nullptr;
  }
  file_.decls = arena_.copy(decls);
  file_.imports = arena_.copy(imports_);
  file_.comments = arena_.copy(tokens_.comments);
  return arena_.make<File>(file_);
}

void Parser::reach(unsigned depth) {
  deepest_ = std::max(deepest_, depth);
  if (depth > maxNesting) {
    report(Code::NestingTooDeep, peek().range, "this is nested more than " + llvm::Twine(maxNesting) + " deep")
        .help("give an inner part a name of its own");
    throw Abandon{true};
  }
}

Name Parser::lowerName(const char* what) {
  if (!at(Lower)) {
    expected(what, peek().isKeyword() ? "choose another name"
                   : at(Upper)        ? "this name starts with a lower-case letter"
                                      : "");
  }
  return takeName();
}

Name Parser::upperName(const char* what) {
  if (!at(Upper)) {
    expected(what, peek().isWord() ? "this name starts with a capital letter" : "");
  }
  if (isPrimitiveName(text(peek()))) {
    fail(Code::UnexpectedToken, peek().range,
         llvm::Twine("expected ") + what + ", found the built-in type `" + text(peek()) + "`",
         "choose another name; a variant wraps a type, as in `Count(Int)`");
  }
  return takeName();
}

/// Members and functions may be named by any word, reserved or not.
Name Parser::memberName(const char* what) {
  if (!peek().isWord()) {
    expected(what);
  }
  return takeName();
}

/// `name`, `check::log`, `node-pty`
Name Parser::modulePath() {
  const Range start = peek().range;
  std::size_t length = 0;
  const Token* first = &peek();
  for (bool more = true; more;) {
    if (!at(Lower) && !at(Upper) && !at(Int)) {
      expected("a module name");
    }
    length += text(take()).size();
    more = at(PathSeparator) || at(Minus);
    length += more ? text(take()).size() : 0;
  }
  const Range range = since(start);
  if (length == text(range).size()) {
    return {text(range), range};
  }
  std::string unspaced;
  for (const Token* token = first; token != &peek(); ++token) {
    unspaced += text(*token);
  }
  return {arena_.save(unspaced), range};
}

const Import* Parser::import(Root root, llvm::StringRef path, Range range) {
  const Import*& known = importsByPath_[{root, path}];
  if (known == nullptr) {
    known = arena_.make<Import>(root, path, range, static_cast<unsigned>(imports_.size()));
    imports_.push_back(known);
  }
  return known;
}

bool Parser::atQualifiedName() const {
  return peek().isRoot() || ((at(Lower) || at(Upper)) && peek(1).kind == PathSeparator);
}

QualifiedName Parser::qualifiedName(const char* what) {
  const Token& first = peek();
  if (!atQualifiedName()) {
    const Name name = memberName(what);
    return {nullptr, name, name.range};
  }
  if (takeIf(TypesRoot)) {
    const Import* types = import(Root::Types, "types", first.range);
    const Name name = upperName("a project type or constructor after `µ`");
    return {types, name, since(first.range)};
  }
  Root root = Root::Extern;
  if (first.isRoot()) {
    root = static_cast<Root>(static_cast<int>(take().kind) - static_cast<int>(StdlibRoot));
  }
  const Name path = modulePath();
  if (const llvm::StringRef sigil = sigilFor(text(first)); !sigil.empty()) {
    fail(Code::UnexpectedToken, path.range, "a root is spelt with its sigil",
         "write `" + sigil + path.text.split("::").second + "`");
  }
  const Import* module = import(root, path.text, since(first.range));
  if (at(Slash)) {
    fail(Code::NamespaceSeparator, peek().range, "`/` does not join the parts of a module path", "write `::`");
  }
  expect(Dot, "`.` and a member of the module", "a module's member is written as in `§list.sum`");
  const Name name = memberName(what);
  return {module, name, since(first.range)};
}

/// Whether another item follows.
bool Parser::takeComma() {
  if (!takeIf(Comma)) {
    return false;
  }
  if (peek().closes()) {
    report(Code::UnexpectedToken, previous().range, "a comma goes only between items").help("remove this last comma");
    return false;
  }
  return true;
}

void Parser::expectArrow(const char* help) {
  if (at(StateArrow) || (at(ForeignOperator) && text(peek()) == "->")) {
    reportForeign(take(), "=>");
  } else {
    expect(Arrow, "`=>`", help);
  }
}

void Parser::refuseOpenRecord() {
  if (at(Dot) || at(Dots)) {
    fail(Code::RecordExactness, peek().range, "records are exact, with no rest or spread", "list every field");
  }
}

/// Takes a word that only library files may use; elsewhere it is an error.
bool Parser::takeLibraryWord(llvm::StringRef word) {
  if (at(word) && dialect_ != Dialect::Library) {
    fail(Code::UnexpectedToken, peek().range, "only the standard library may use `" + word + "`", "remove it");
  }
  return takeIf(word);
}

} // namespace sigilc::syntax
