"""Samples of the lessons on tests that do not run, or check nothing."""

from builtin_samples.forms import GO_TEST, PYTHON_TEST, each

FOCUSED = each(
    "a.test.ts",
    """
it¶  .«only»("a", f)
test.describe.serial.«only»("a", f)
describe.«only».each([1])("a", f)
const own = test.extend({}); own.«only»("a", () => {})
test("a", { «only»: true }, f)
«fit»("a", f)
«fit»(name, async () => {})
import { fit } from "@jest/globals"; «fit»("a", f)
import { fit } from "./curve"; fit("linear", points)
function fit(a, b) {}; fit(a, () => 1)
context.«only»("a", f)
it.concurrent.«only».each([1])("a", f)
test?.«only»("a", f)
«fit».each([1])("a", f)
const range = IDBKeyRange.only("a")
expect(test.only).toBeDefined()
""",
)

SKIPPED = [
    *each(
        "a.test.ts",
        """
test.describe.«skip»("a", () => {})
it.«skip»(name, () => {})
it.«skip»("a")
test.«fixme»("a", async () => {})
test("a", async () => { test.«skip»() })
test("a", { «skip»: "broken" }, f)
test("a", (t) => { t.«skip»("broken") })
it("a", function () { this.«skip»() })
it.«skipIf»(true)("a", f)
«xit»("a", f)
test.skip(({ browser }) => browser === "webkit", "no")
test("a", { skip: !database }, f)
const maybe = ready ? it : it.skip
(ready ? it : it.skip)("a", f)
if (ready) { it("a", f) } else { it.skip("a", f) }
it("a", function () { if (ready) return; this.skip() })
it.todo("a")
«xtest».each([1])("a", f)
it.concurrent.«skip»("a", f)
describe.«skip».each`a`("a", f)
import { it as check } from "vitest"; check.«skip»("a", f)
it.«skip»(`a ${b}`, f)
test.skip(process.env.CI === "true", "no")
it("a", (context) => { context.skip(!ready) })
""",
    ),
    *each(
        "test_a.py",
        """
pass¶@«unittest.skip»("broken")¶class B: pass
pass¶@«pytest.mark.skipif(True, reason="")»¶def test_b(): pass
pass¶pytestmark = [«pytest.mark.skip»]
pass¶from unittest import skip¶@«skip»("no")¶def test_b(): pass
«self.skipTest("broken")»
if ready: f()¶  «raise unittest.SkipTest("broken")»
if ready: return¶  pytest.skip("no")
if ready: f()¶  else: pytest.skip("no")
match a:¶    case 1: pytest.skip("no")¶    case 2: pass
pass¶def needs_database(): pytest.skip("no")
slow = pytest.mark.skip(reason="needs --slow")
try: connect()¶  except Gone: pass¶  else: pytest.skip("no")
pass¶@«pytest.mark.skip»¶def test_b(): pass
pass¶from pytest import mark¶@«mark.skip»(reason="no")¶def test_b(): pass
pass¶@pytest.mark.parametrize("a", [pytest.param(1, marks=«pytest.mark.skip»)])¶def test_b(a): pass
pass¶@unittest.skipUnless(ready, "no")¶def test_b(): pass
pass¶if not ready:¶  pytest.skip("no", allow_module_level=True)
pytest.importorskip("numpy")
""",
        PYTHON_TEST,
    ),
    *each(
        "a_test.go",
        """
t.«Skipf»("no %d", 1)
for _, c := range cases { t.Run(c, func(t *testing.T) { t.«Skip»() }) }
if ready { f() } else { t.Skip() }
switch runtime.GOOS { case "plan9": t.Skip() }
if ready { return }¶t.Skip()
if v := env(); v == "" { t.Skip() }
}¶func BenchmarkA(b *testing.B) { b.«Skip»()
""",
        GO_TEST,
    ),
    *each(
        "ATest.java",
        """
«@Ignore("broken")» @Test void a() {}
«@org.junit.jupiter.api.Disabled» @Test void a() {}
«@Test(enabled = false)» void a() {}
@Test void a() { «Assumptions.assumeTrue(false)»; }
@DisabledIf("slow") @Test void a() {}
""",
        "class A {\n%s\n}",
    ),
    *each(
        "ATest.kt",
        """
«@Disabled("broken")»¶@Test¶fun a() {}
@Test¶«@Ignore»¶fun a() {}
@EnabledOnOs(LINUX)¶@Test¶fun a() {}
""",
        "class A {\n%s\n}",
    ),
]

IDLE = [
    *each(
        "a.test.ts",
        """
«it("a"», async () => { await page.getByRole("button").click() })
«test.concurrent("a"», () => { f("expect(a)") }, 500)
«test.each`a`("a"», () => { f() })
const own = test.extend({}); «own("a"», () => { f() })
const a = () => b(), b = () => a(); «it("a"», a)
«it("a"», () => { /*¶expect(a).toBe(1)¶*/ })
«it("a"», () => { const expected = expectation(); f(expected) })
it("a", () => request(app).get("/").expect(200))
it("a", () => { a.should.be.true })
test("a", (t) => { t.deepEqual(a, b) })
it("a", () => { screen.getByText("a") })
it("a", () => { if (!a) throw new Error("no") })
«it("a"», () => {¶  // expect(a).toBe(1)¶  f()¶})¶function same() {¶  expect(a).toBe(1)¶}
describe("a", () => {¶  «it("a"», function () {¶    f()¶  })¶  it("b", () => {¶    expect(a)¶  })¶})
import { test as check } from "vitest"; «check("a"», () => {})
it("a", async () => { await expect.poll(f).toBe(1) })
it("a", fakeAsync(() => { expect(a).toBe(1) }))
const a = function () { b() }¶function b() { assert(1) }¶it("a", () => a())
it("a", async () => { await execFileAsync("node", ["a.js"]) })
«it("shows no results on error"», () => { f() })
it("a", async () => { await page.getByText("a").waitFor() })
it("a", async () => { await view.findByText("a") })
«it("a"», async () => { await users.findByEmail("a") })
it("doesn't ever throw", () => { f() })
it("does not throw", () => { f() })
describe("a", () => { afterEach(() => { expect(a).toBe(1) }); it("b", () => { f() }) })
describe("a", () => { afterEach(() => { reset() }); «it("b"», () => { f() }) })
describe("a", () => { «it("b"», () => {}); describe("c", () => { afterEach(() => expect(a)) }) })
it("a", () => { type A = Expect<Equal<B, C>> })
it("a", () => new Promise((resolve, reject) => { on("open", () => reject(a)) }))
// eslint-disable-next-line jest/expect-expect¶it("a", () => { f() })
«it("a"», () => { f(noop) })
it("is a no-op when closed", () => { f() })
«it("does not allow a blank slug"», () => {¶  validateSlug("")¶})
«it("allows a coupon"», () => {¶  checkout(cart)¶})
«it("does nothing for an empty cart"», () => { submit([]) })
describe("a", () => { afterEach(() => { expect(console.error).not.toBeCalled() }); «it("b"», () => {}) })
it("accepts a slug", () => {¶  validateSlug("a")¶})
«it("accepts a slug"», () => {¶  isSlug("a")¶})
const same = (a) => expect(a).toBe(1); it("a", () => { all.forEach(same) })
class Page {¶  shows() { expect(a).toBe(1) }¶}¶it("a", () => { page.shows() })
import assert from "node:assert/strict"; it("a", () => { assert(a) })
import { ok } from "node:assert/strict"; it("a", () => { ok(a) })
it("a"); it.todo("b"); it.skip("c", () => {}); it("d", imported)
test.describe("a", () => {}); test.step("b", () => {}); test.beforeEach("c", () => {})
""",
    ),
    *each(
        "test_a.py",
        """
async def «test_a»(¶  client,¶):¶  await client.get("/")
def «test_a»():¶  '''¶  assert a¶  '''¶def test_b():¶  assert b
class TestA:¶  def make(self): pass¶  def «test_a»(self): self.make()
class TestA:¶  def same(self): assert a¶  def test_a(self): self.same()
class TestA(Base):¶  def test_a(self): self.renders("a")
def test_a():¶  with pytest.raises(KeyError): f()
def «test_a»():¶  print("assert a")¶def same():¶  assert a
@pytest.mark.parametrize("a", [1])¶def «test_a»(a):¶  # same(a)¶  f(a)¶def same(a):¶  assert a
def one(): two()¶def two(): assert a¶def test_a(): one()
from pytest import raises as fails¶def test_a():¶  with fails(KeyError): f()
def test_a(): mock.assert_called_once()
def «test_client_error»(): f()
def test_no_error(): f()
def test_valid_slug():¶  validate_slug("a")
def «test_invalid_slug»():¶  validate_slug("a")
def test_a(): worker.wait_for_log("ready")
def «test_a»(): page.wait_for_timeout(5)
class TestA:¶  def tearDown(self): assert a¶  def test_a(self): f()
def test_a():¶  class TestB:¶    def test_b(self): pass¶  assert TestB
def test_a():¶  with django_assert_num_queries(1): f()
def test_a(): client.get("/").raise_for_status()
def test_a():¶  def test_inner(): pass¶  assert test_inner
@pytest.mark.skip¶def test_a(): pass
class Client:¶  def test_connection(self): pass
""",
    ),
]
