// Print the calls and member accesses that the TypeScript compiler sees. See ../oracle.py.
const fs = require("fs");
const ts = require("typescript");

function operands(node) {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    return ["call", node.expression, ...(node.arguments ?? [])];
  }
  if (ts.isTaggedTemplateExpression(node)) return ["call", node.tag, node.template];
  if (ts.isPropertyAccessExpression(node)) return ["member", node.expression, node.name];
  return [];
}

// The compiler counts UTF-16 units.
function byteOffsets(text) {
  const offsets = new Uint32Array(text.length + 1);
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    const isHalf = unit >= 0xd800 && unit < 0xe000;
    offsets[at + 1] = offsets[at] + (unit < 0x80 ? 1 : unit < 0x800 || isHalf ? 2 : 3);
  }
  return offsets;
}

for (const path of fs.readFileSync(0, "utf8").split("\n")) {
  const text = fs.readFileSync(path, "utf8").replace(/^\uFEFF/, "");
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest);
  if (file.parseDiagnostics.length) {
    console.error(`${path}: not valid, so left out`);
    continue;
  }
  const offsets = byteOffsets(text);
  const span = (node) => [offsets[node.getStart(file)], offsets[node.end]];
  const facts = [];
  const waiting = [file];
  while (waiting.length) {
    const node = waiting.pop();
    const [kind, ...parts] = operands(node);
    if (kind) facts.push([kind, ...[node, ...parts].flatMap(span)]);
    ts.forEachChild(node, (child) => void waiting.push(child));
  }
  console.log(JSON.stringify([path, facts]));
}
