const splitWords = (text) => text.trim().split(/\s+/);

const atoms = splitWords(String.raw`a a a b b c A k é ß ſ σ - . . \d \D \w \W \s \S \n \r \t \x61 \u0062 \0 \cJ \. \/ \1 \2 \k<n>`);
const legacyAtoms = splitWords(String.raw`\8 \07 \c \a \- ] } { \x \u12 \k`);
const unicodeAtoms = splitWords(String.raw`😀 \u{1F600} \uD83D\uDE00 \uD83D \p{L} \P{L} \p{Lu} \P{Lu} \p{Letter} \p{sc=Greek}
  \p{Script=Latin} \p{gc=Nd} \p{White_Space} \p{ASCII_Hex_Digit} \p{Assigned} \p{Emoji_Presentation}`);
const surrogateAtoms = splitWords(String.raw`\uD83D \uDE00 [\uD800-\uDBFF] [\uDC00-\uDFFF]`);
const classItems = splitWords(String.raw`a b A k a-c A-Z 0-9 é à-ÿ \d \D \w \W \s \S \b \n \] \^ \- _ :`);
const quantifiers = splitWords("* + ? * + ? *? +? ?? {2} {0} {1,} {0,2} {1,2}? {2,3}");
const groupOpenings = splitWords("( ( ( (?: (?: (?= (?! (?<= (?<! (?i: (?-i: (?s: (?m:");
const subjectPieces = [..."aaaabbbcABkK\u212Aé Éßſsσς1_-.\t\n\r\u00A0\u2028", "\r\n", "ab", "aa"];

function generateClass(random, flags) {
  const drawItem = () => random.pickItem(/[uv]/.test(flags) && random.drawBelow(4) === 0 ? unicodeAtoms : classItems);
  const opening = random.pickItem(["[", "[", "[^"]);
  if (flags.includes("v") && random.drawBelow(2) === 0) {
    return `${opening}[${drawItem()}]${random.pickItem(["&&", "--", ""])}[${drawItem()}${drawItem()}]]`;
  }
  return `${opening}${random.joinDraws(3, drawItem)}${/[uv]/.test(flags) ? "" : random.pickItem(["", "", "-", "-z", "["])}]`;
}

function generateTerm(random, flags, depth) {
  const choice = random.drawBelow(20);
  if (choice < 2) {
    return random.pickItem(["^", "$", "\\b", "\\B"]);
  }
  let atom = random.pickItem(atoms);
  if (choice < 8 && depth > 0) {
    atom = `${random.pickItem(groupOpenings)}${generatePattern(random, flags, depth - 1)})`;
  } else if (choice < 11) {
    atom = generateClass(random, flags);
  } else if (choice === 11) {
    atom = random.pickItem(/[uv]/.test(flags) ? unicodeAtoms : legacyAtoms);
  }
  return random.drawBelow(5) < 2 ? atom + random.pickItem(quantifiers) : atom;
}

function generatePattern(random, flags, depth) {
  const sequence = random.joinDraws(3, () => generateTerm(random, flags, depth));
  return random.drawBelow(4) === 0 ? `${sequence}|${generatePattern(random, flags, depth)}` : sequence;
}

/** Null for an invalid pattern. A capture that is not set is "" in Sigil. */
function findAll(flags, pattern, subject) {
  try {
    return [...subject.matchAll(new RegExp(pattern, `g${flags}`))].map((match) => [`${match.index}`, ...match.map((text) => text ?? "")]);
  } catch {
    return null;
  }
}

export function generateRegexCase(random) {
  const flags = [..."imsy"].filter(() => random.drawBelow(5) === 0).join("") + random.pickItem(["", "", "", "u", "u", "v"]);
  let pattern = generatePattern(random, flags, 3).replace(/^\((?!\?)/, "(?<n>");
  // Without the u flag Sigil keeps surrogate pairs whole, unless the pattern names their halves.
  const namesHalves = !/[uv]/.test(flags) && random.drawBelow(10) === 0;
  pattern += namesHalves ? random.pickItem(surrogateAtoms) + random.pickItem(["", "?", "+"]) : "";
  const pieces = /[uv]/.test(flags) || namesHalves ? [...subjectPieces, "😀", "😀", "𐐀"] : subjectPieces;
  const subject = random.joinDraws(10, () => random.pickItem(pieces));
  const expected = findAll(flags, pattern, subject);
  // Against the standard, V8 finds empty matches inside a surrogate pair under the u flag.
  if (/[uv]/.test(flags) && expected?.some(([index]) => !subject.slice(0, index).isWellFormed())) {
    return generateRegexCase(random);
  }
  return { request: ["regex", flags, pattern, subject], expected };
}
