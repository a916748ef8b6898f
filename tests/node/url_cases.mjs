const schemes = ["http:", "HTTPS:", "ws:", "file:", "git+ssh:", "mailto:", " http:"];
const hosts = ["example.com", "ExAmple.COM.", "bücher.example", "%41b", "127.0.0.1", "0x7f.1", "017700000001", "1.2.3.256",
  "a.09", "0x", "[::1]", "[0:0:1:0:0:0:1:0]", "[::ffff:1.2.3.4]", "[1::2::3]", "localhost", "a b", "", "C:", "☃.net"];
const pieces = ["/", "/", "/", "\\", ".", "..", "%2e", "a", "/é/", " ", "\t", "?", "#", "@", ":", "'", '"', "{", "%zz", "^", "`"];

function listParts(url) {
  return [url.protocol.slice(0, -1), url.hostname, url.port, url.pathname, url.search, url.hash];
}

export function generateUrlCase(random) {
  const input =
    random.pickItem(schemes) +
    random.pickItem(["//", "//", "//", "", "/", "///", "\\\\"]) +
    random.pickItem(["", "", "", "user@", "user:p@ss@", "a\\@"]) +
    random.pickItem(hosts) +
    random.pickItem(["", "", "", ":", ":80", ":443", ":0080", ":65536", ":8a"]) +
    random.pickItem(["", "/", "/", "\\", "?", "#"].map((start) => start && start + random.joinDraws(6, () => random.pickItem(pieces))));
  const url = URL.parse(input);
  return { request: ["url", input], expected: url && listParts(url) };
}

/** Takes an entry of web-platform-tests' urltestdata.json. §url.parse has no base, so those that need one give nothing. */
export function convertWptCase(entry) {
  const hasScheme = typeof entry === "object" && /^[\0- ]*[a-z][a-z0-9+.\t\r\n-]*:/i.test(entry.input);
  if (hasScheme && (entry.base === null || URL.parse(entry.input)?.href === entry.href)) {
    return { request: ["url", entry.input], expected: entry.failure ? null : listParts(entry) };
  }
}
