// Compares §regex and §url with Node.js on generated inputs. tests/README.md describes it.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { createRandom } from "./random.mjs";
import { generateRegexCase } from "./regex_cases.mjs";
import { convertWptCase, generateUrlCase } from "./url_cases.mjs";

if (parseInt(process.versions.node) < 26) {
  throw new Error(`Node.js ${process.versions.node} is too old; Node.js 26 or later is required`);
}
const { values: options } = parseArgs({
  options: {
    sigilc: { type: "string", default: "build/bin/sigilc" },
    seed: { type: "string", default: "1" },
    count: { type: "string", default: "20000" },
    wpt: { type: "string" },
  },
});

function listCases() {
  if (options.wpt) {
    return JSON.parse(readFileSync(options.wpt, "utf8")).map(convertWptCase).filter(Boolean);
  }
  const random = createRandom(Number(options.seed));
  return Array.from({ length: Number(options.count) }, () => [generateRegexCase(random), generateUrlCase(random)]).flat();
}

const cases = listCases();
const answers = execFileSync(options.sigilc, ["run", `${import.meta.dirname}/answer.sigil`], {
  input: cases.map(({ request }) => JSON.stringify(request)).join("\n"),
  encoding: "utf8",
  maxBuffer: Infinity,
}).split("\n");

let differenceCount = 0;
for (const [index, { request, expected }] of cases.entries()) {
  if (answers[index] !== JSON.stringify(expected) && ++differenceCount <= 40) {
    console.log(`${JSON.stringify(request)}\n  expected: ${JSON.stringify(expected)}\n  actual:   ${answers[index]}`);
  }
}
console.log(`${cases.length} cases, ${differenceCount} differences`);
process.exitCode = differenceCount === 0 ? 0 : 1;
