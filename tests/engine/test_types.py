"""Typed holes, and the test `type`."""

import pytest

from guardlint import GuardlintError
from harness import findings, lesson
from tables import Row, table


def marked(code):
    return [number for number, line in enumerate(code.split("\n"), 1) if line.endswith(" yes")]


TYPESCRIPT = """\
import pg, { Pool as P } from "pg"
const a = new Pool(), b: pg.Pool<Row> | null = make(), c = new P(), d = a
a.end(); // yes
b!.end(); // yes
c.end(); // yes
(d as any).end(); // yes
(e as Pool).end(); // yes
new Pool().end(); // yes
function f(a: Socket, p: Pool, q, either: Pool | Socket, all: Pool[]) {
  a.end();
  p?.end(); // yes
  q.end();
  either.end();
  all.end();
}
let late, mixed = new Pool();
late = new Pool();
mixed = other;
late.end(); // yes
mixed.end();
interface Deps { db: Pool; inner: { log: Pool }; log: Logger }
type Env = { db: Pool }
async function open(): Promise<Pool> {}
function same<T>(x: T): T {}
async function g(deps: Deps, env: Env, given: { db: Pool }) {
  deps.db.end(); // yes
  deps.log.end();
  deps.inner.log.end(); // yes
  env.db.end(); // yes
  given.db.end(); // yes
  const { db } = deps;
  db.end(); // yes
  (await open()).end(); // yes
  open().end();
}
class S {
  one: Pool; #two = new Pool();
  constructor(private db: Pool, plain: Pool) { this.made = new Pool() }
  get got(): Pool {}
  give(): Pool {}
  stop(one: Socket) {
    this.one.end(); // yes
    this.#two.end(); // yes
    this.db.end(); // yes
    this.plain.end();
    this.made.end(); // yes
    this.got.end(); // yes
    this.give().end(); // yes
    this.give.end();
    one.end();
  }
}
class T { db: Socket; stop() { this.db.end() } }
new S().db.end(); // yes
"""
PYTHON = """\
from db import Pool as P
a = Pool()
a.end()  # yes
b = P()
b.end()  # yes
c = make()
c.end()
def f(a: Socket, p: "Pool", q: Optional[Pool], r: Pool | None, s: list[Pool], *t: Pool):
    a.end()
    p.end()  # yes
    q.end()  # yes
    r.end()  # yes
    s.end()
    t.end()
    with db.Pool() as u:
        u.end()  # yes
async def later() -> Pool: ...
class S:
    one: Pool
    def __init__(self, db: Pool, other):
        self.db = db
        self.other = other
        self.lazy = None
    @property
    def got(self) -> Pool: ...
    async def stop(self):
        self.lazy = Pool()
        self.one.end()  # yes
        self.db.end()  # yes
        self.lazy.end()  # yes
        self.got.end()  # yes
        self.other.end()
        later().end()
        (await later()).end()  # yes
x = y
y = x
x.end()
"""
JAVA = """\
class A {
  Pool<User> field, second;
  Pool give() {}
  void f(final Pool p, Socket second, Pool[] all, Pool... more) {
    field.end(); // yes
    p.end(); // yes
    second.end();
    this.second.end(); // yes
    all.end();
    more.end();
    var made = new org.db.Pool<>();
    made.end(); // yes
    for (Pool each : all) each.end(); // yes
    try (Pool held = open()) { held.end(); } // yes
    ((Pool) thing).end(); // yes
    give().end(); // yes
    unknown.end();
  }
}
record R(Pool db) { void f() { this.db.end(); } } // yes
"""
KOTLIN = """\
class A(private val db: Pool, plain: Pool) {
    val maybe: Pool? = null
    fun f(p: Pool, s: Socket) {
        db.end() // yes
        this.db.end() // yes
        this.plain.end()
        maybe?.end() // yes
        p.end() // yes
        s.end()
        val made = Pool()
        made.end() // yes
    }
}
"""
GO = """\
package a
type S struct { db, other *db.Pool; log Logger }
var x, y Pool
func (s *S) f(a, b *Pool, c Socket, more ...Pool) {
	s.db.end() // yes
	s.other.end() // yes
	s.log.end()
	y.end() // yes
	a.end() // yes
	c.end()
	more.end()
	p, q := &Pool{}, Socket{}
	p.end() // yes
	q.end()
	r := new(Pool)
	r.end() // yes
	i.(Pool).end() // yes
}
"""
RUST = """\
use db::Pool as P;
struct S<'a> { db: Pool, r: &'a mut Pool, log: Logger }
impl Stop for S<'_> {
    fn f(&self, p: &mut db::Pool<X>, q: P, s: Socket, all: Vec<Pool>) {
        self.db.end(); // yes
        self.r.end(); // yes
        self.log.end();
        p.end(); // yes
        q.end(); // yes
        s.end();
        all.end();
        let a = Pool::new();
        a.end(); // yes
        let a = other();
        a.end();
        let b = Pool { size: 1 };
        b.end(); // yes
    }
}
"""
CSHARP = """\
class A {
  Pool<U> field; Pool? Held { get; set; }
  async Task<Pool> Open() {}
  async Task F(Pool p, Pool[] all) {
    field.end(); // yes
    this.Held.end(); // yes
    p.end(); // yes
    all.end();
    var made = new Pool();
    made.end(); // yes
    Pool bare = new();
    bare.end(); // yes
    (await Open()).end(); // yes
    Open().end();
  }
}
"""
PHP = """\
<?php
class A {
  private ?Pool $held;
  function __construct(private \\Db\\Pool $db, Pool|null $maybe, Socket $socket) {
    $this->held->end(); // yes
    $this->db->end(); // yes
    $this->maybe->end();
    $maybe->end(); // yes
    $socket->end();
    $made = new Pool();
    $made->end(); // yes
  }
}
"""
RUBY = """\
def f(given)
  made = Db::Pool.new(1)
  made.stop() # yes
  given.stop()
end
"""
SAMPLES = {"typescript": TYPESCRIPT, "python": PYTHON, "java": JAVA, "kotlin": KOTLIN, "go": GO}
SAMPLES |= {"rust": RUST, "csharp": CSHARP, "php": PHP, "ruby": RUBY}
PATTERNS = {
    **dict.fromkeys(["java", "csharp"], "(Pool $P).end()"),
    "go": "($P : *Pool).end()",
    "php": "(Pool $P)->end()",
    "ruby": "($P: Pool).stop()",
}


@table(
    Row(PATTERNS.get(name, "($P: Pool).end()"), code, name, expected=marked(code))
    for name, code in SAMPLES.items()
)
def test_a_typed_hole_matches_what_the_file_says_has_that_type(row):
    assert row.lines == row.expected


THREE = 'import { Pool } from "pg"\nfunction f(a: Pool, b: Map<string, Row>, c, d: any) {\n'
THREE += 'use(a)\nuse(b)\nuse(c)\nuse(d)\nuse("e")\n}'


def where(**tests):
    return {"match": "use($X)", "where": {"$X": {k.replace("_", "-"): v for k, v in tests.items()}}}


@table(
    Row(rule, THREE, "typescript", expected=lines)
    for rule, lines in [
        (where(type="Pool"), [3]),
        (where(not_type="Pool"), [4, 7]),
        (where(type=["pg.*", "string"]), [3, 7]),
        (where(type="Map<string,Row>"), [4]),
        (where(type="Map<string, User>"), []),
        ("use(($_: Map))", [4]),
        ({"match": "use($X)", "not": "use(($X: pg.Pool))"}, [4, 5, 6, 7]),
    ]
)
def test_an_unknown_type_satisfies_neither_the_test_nor_its_negation(row):
    assert row.lines == row.expected


@table(
    [
        Row("($X: Pool) => $_", "f((a: Pool) => 1)\nf((a) => 1)", "typescript", expected=[1]),
        Row("def $F($X: Pool): ...", "def f(a: Pool): pass\ndef g(a): pass", expected=[1]),
    ]
)
def test_a_parameter_with_a_type_is_no_typed_hole(row):
    assert row.lines == row.expected


def test_a_typed_hole_can_be_fixed_and_searched_for(project):
    [found] = findings({"match": "($P: Pool).end()", "fix": "$P.close()"}, "a = Pool()\na.end()\n")
    assert [edit.text for edit in found.fix.edits] == ["close"]
    project.write({"a.py": "a = Pool()\na.end()\nb.end()\n"})
    assert [each["line"] for each in project.json("search", "($P: Pool).end()")["findings"]] == [2]


def test_a_language_that_states_no_types_refuses_the_test():
    with pytest.raises(GuardlintError, match="states no types"):
        findings({"match": "a: $X", "where": {"$X": {"type": "str"}}}, "a: 1", "yaml")


BOTH_DRIVERS = """\
import pg, { type PoolClient, type QueryResult } from "pg"
import { Pool } from "./pool"
const pool = new pg.Pool()
async function f(client: PoolClient, given: QueryResult<Row>, own: Pool, unknown) {
  const a = await pool.query("delete from a")
  a.rowCount
  ;(await client.query<Row>("delete from a")).rowCount
  const { rowCount } = await client.query("delete from a")
  given.rowCount
  const taken = await pool.connect()
  const b = await taken.query("delete from a")
  b.rowCount
  const c = await own.query("delete from a")
  c.rowCount // yes
  unknown.rowCount // yes
}
async function g() {
  const a = await sql`delete from a`
  return a.rowCount // yes
}
"""


def test_the_lesson_on_postgres_js_leaves_a_result_from_pg_alone(project):
    report = project.write({"a.ts": BOTH_DRIVERS}).check(select=["postgres-js-rowcount"])
    assert [each.line for each in report.findings] == marked(BOTH_DRIVERS)


PROPS = """\
<script lang="ts">
interface Props { pool: Pool; socket: Socket }
let { pool, socket }: Props = $props()
function f({ a, b: c }: { a: Socket; b: Pool }) {
  a.end()
  c.end() // yes
}
</script>
<a onclick={() => socket.end()} />
<a onclick={() => pool.end()} /> yes
"""


def test_an_annotated_destructuring_gives_each_name_its_members_type():
    found = findings("($P: Pool).end()", PROPS, "typescript", "a.svelte")
    assert [each.line for each in found] == marked(PROPS)


PLUGIN = """\
from guardlint import hookimpl, rule

@hookimpl
def guardlint_coded_rules():
    return [rule("ends")(lambda file: file.find("($P: Pool).end()"))]
"""


def test_a_coded_rule_finds_a_typed_hole(project):
    files = {"guardlint.toml": 'builtin = false\nplugins = ["rules.py"]', "rules.py": PLUGIN}
    files["playbook/r.md"] = lesson({"languages": ["python"], "check": "ends"})
    project.write({**files, "a.py": "a = Pool()\na.end()\nb.end()\n"})
    assert [(each.path, each.line) for each in project.check().findings] == [("a.py", 2)]
