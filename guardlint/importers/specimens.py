"""Short patterns that between them have the usual kinds of node, for building a rule's example."""

from __future__ import annotations

import re

from guardlint.syntax.language import Language
from guardlint.syntax.source import Source

_SCRIPT = r"""
$NAME; ¦ $NAME($VALUE); ¦ $NAME.$PART; ¦ $NAME.$PART($VALUE); ¦ $NAME[$KEY]; ¦ new $NAME($VALUE);
use("$TEXT"); ¦ use(`$TEXT ${a}`); ¦ use(1, true, false, null, undefined, this, /a/);
use([...items], { $KEY: $VALUE, short }); ¦ use($A == $B); ¦ use($A ? $B : $C); ¦ use(!$A); ¦ $A++;
$NAME = $VALUE; ¦ $NAME += 1; ¦ var $NAME = $VALUE; ¦ let $NAME = $VALUE; ¦ const { a } = $VALUE;
// $TEXT ¦ debugger; ¦ throw $VALUE; ¦ import $NAME, { $PART } from "$TEXT"; ¦ import * as a from "$TEXT";
export default $VALUE; ¦ export * from "$TEXT"; ¦ if ($A) {\n  ...\n} else {\n  ...\n}
for (const a of $B) {\n  ...\n} ¦ for (;;) {\n  ...\n} ¦ while ($A) {\n  ...\n} ¦ do {\n  ...\n} while (a);
try {\n  ...\n} catch (error) {\n  ...\n} finally {\n  ...\n} ¦ try {} catch {}
switch ($A) {\n  case 1:\n    ...\n    break;\n  default:\n} ¦ function $NAME($A) {\n  ...\n  return $B;\n}
async function $NAME() {\n  await $VALUE;\n} ¦ use(() => {\n  ...\n}); ¦ use(function () {\n  ...\n});
class $NAME extends $BASE {\n  $PART() {\n    ...\n  }\n}
"""
_TYPES = r"""
let a: any; ¦ let a: $TYPE; ¦ let a: $TYPE<string>[] | null; ¦ use($VALUE as $TYPE); ¦ use($VALUE as any);
use($VALUE!); ¦ enum $NAME { A } ¦ type $NAME = { a: $TYPE }; ¦ interface $NAME { $PART: $TYPE }
namespace $NAME {} ¦ @$NAME()\nclass A {\n  private $PART = 1;\n}
"""
_WRITTEN = {
    "javascript": _SCRIPT,
    "typescript": _SCRIPT + _TYPES,
    "python": r"""
$NAME ¦ $NAME($VALUE) ¦ $NAME.$PART ¦ $NAME.$PART($VALUE) ¦ $NAME[$KEY] ¦ use($KEY=$VALUE)
use("$TEXT") ¦ use(f"$TEXT {a}") ¦ use(1, 1.5, True, False, None) ¦ use([], {a: b}, (a, b), {a}, *c, **d)
use($A == $B) ¦ use($A + $B) ¦ use(not $A or $B) ¦ use($A if $B else $C) ¦ use(lambda: $VALUE)
use([$A for a in $B]) ¦ $NAME = $VALUE ¦ $NAME: $TYPE = $VALUE ¦ $NAME += 1 ¦ # $TEXT ¦ assert $VALUE
global $NAME ¦ del $NAME ¦ raise $VALUE ¦ import $NAME ¦ import $NAME as a ¦ from $NAME import $PART
from $NAME import * ¦ from . import $PART ¦ if $A:\n    ...\nelse:\n    ... ¦ for a in $B:\n    ...
while $A:\n    ... ¦ with $VALUE as a:\n    ... ¦ try:\n    ...\nexcept:\n    pass
try:\n    ...\nexcept $TYPE:\n    ...\nfinally:\n    ... ¦ def $NAME($A):\n    ...
def f(a=[], b: $TYPE = $VALUE):\n    return $B ¦ async def $NAME():\n    await $VALUE
@$NAME\ndef f():\n    ... ¦ class $NAME($BASE):\n    ...
""",
    "go": r"""
$NAME($VALUE) ¦ $NAME.$PART($VALUE) ¦ use($NAME.$PART) ¦ use($NAME[$KEY]) ¦ use("$TEXT") ¦ use(`$TEXT`)
use(1, true, false, nil) ¦ use($TYPE{$KEY: $VALUE}) ¦ use($A == $B) ¦ use(!$A) ¦ use($VALUE.($TYPE))
$NAME := $VALUE ¦ $NAME = $VALUE ¦ var $NAME $TYPE ¦ var a interface{} ¦ const $NAME = 1 ¦ // $TEXT
defer $NAME() ¦ go $NAME() ¦ goto $NAME ¦ return $VALUE ¦ import "$TEXT" ¦ import . "$TEXT"
if $A {\n\t...\n} ¦ for _, a := range $B {\n\t...\n} ¦ switch $A {\ncase 1:\n\t...\n}
select {\ncase <-$A:\n\t...\n} ¦ use(func() {\n\t...\n}) ¦ func $NAME(a $TYPE) {\n\t...\n}
func (a *$TYPE) $NAME() {\n\t...\n} ¦ type $NAME struct {\n\t$PART $TYPE\n}
""",
    "rust": r"""
$NAME($VALUE); ¦ $NAME.$PART($VALUE); ¦ $NAME::$PART($VALUE); ¦ $NAME!($VALUE); ¦ run($NAME[$KEY]);
run("$TEXT"); ¦ run(1, 1.5, true); ¦ run($A == $B); ¦ run(&$A?); ¦ run($VALUE as $TYPE); ¦ $VALUE.await;
let mut $NAME: $TYPE = $VALUE; ¦ static mut $NAME: u8 = 1; ¦ const $NAME: u8 = 1; ¦ // $TEXT
return $VALUE; ¦ use $NAME::$PART; ¦ use $NAME::*; ¦ unsafe {\n    ...\n} ¦ if $A {\n    ...\n}
for a in $B {\n    ...\n} ¦ while $A {\n    ...\n} ¦ loop {\n    ...\n} ¦ match $A {\n    _ => $VALUE,\n}
run(|a| $VALUE); ¦ pub async fn $NAME(a: $TYPE) {\n    ...\n} ¦ #[$NAME]\nfn f() {}
struct $NAME {\n    $PART: $TYPE,\n} ¦ enum $NAME {} ¦ impl $TYPE {\n    fn f() {\n        ...\n    }\n}
mod $NAME {\n    fn f() {\n        ...\n    }\n}
""",
    "java": r"""
$NAME($VALUE); ¦ $NAME.$PART($VALUE); ¦ use($NAME.$PART); ¦ new $TYPE($VALUE); ¦ use("$TEXT");
use(1, true, null); ¦ use($A == $B); ¦ use(($TYPE) a); ¦ $TYPE $NAME = $VALUE; ¦ // $TEXT ¦ throw $VALUE;
return $VALUE; ¦ assert $VALUE; ¦ import $NAME.*; ¦ if ($A) {\n  ...\n} ¦ while ($A) {\n  ...\n}
for (A a : $B) {\n  ...\n} ¦ for (;;) {\n  ...\n} ¦ try {\n  ...\n} catch ($TYPE error) {\n  ...\n}
use(() -> $VALUE); ¦ class $NAME {\n  @$PART\n  public $TYPE a;\n}
class A {\n  void $NAME() {\n    ...\n  }\n}
""",
}


def specimens(kinds: list[str], language: Language) -> list[str]:
    """Return the patterns whose code has a node of one of these kinds of the grammar's."""
    written = re.split(r" ¦ |\n", _WRITTEN.get(language.name, ""))
    patterns = (each.replace(r"\n", "\n").replace(r"\t", "\t") for each in written if each)
    return [each for each in patterns if _kinds(each, language).intersection(kinds)]


def _kinds(pattern: str, language: Language) -> set[str]:
    code = re.sub(r"\$(?=[A-Z])|\.\.\.(?!\w)", "a", pattern)
    tree = Source(f"a{language.suffixes[0]}", f"{code}\n".encode(), language).root.raw
    return set(re.findall(r"\((\w+)", str(tree)))
