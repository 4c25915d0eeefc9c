"""Code for the built-in lessons, by lesson. «» marks what must be reported; the rest must not be."""


def each(path, text, around="%s"):
    """Make a sample of each line, in which `¶` is a line break."""
    return [(path, around % line.replace("¶", "\n") + "\n") for line in text.strip().split("\n")]


PYTHON_TEST = "import asyncio, random, time, unittest, pytest\ndef test_a():\n  %s"
GO = "package a\n%s"
GO_TEST = "package a\nfunc TestA(t *testing.T) {\n%s\n}"
JAVA = "class A { Object f() {\n%s\n} }"
KOTLIN = "fun f() {\n%s\n}"

ROWCOUNT = each(
    "a.ts",
    """
const n = «result.rowCount» > 0
const n = (await db¶  .delete(keys)¶  .execute()).«rowCount»
const n = result¶  ?.«rowCount»
function f({ «rowCount» }) {}
q().then(({ «rowCount: n» }) => n)
summary.rowCount = «result.rowCount»
delete summary.rowCount
interface Result { rowCount: number }
""",
)

SWALLOWED = [
    *each("static/jquery.min.js", "try { f() } catch {}"),
    *each("src/generated/client.ts", "try { f() } catch {}"),
    *each("vendor/a.go", "func f() { if err != nil {} }", GO),
    *each(
        "a.ts",
        """
try { f() } «catch { /* nothing */ }»
try { f() } «catch (e) { login(); return new Map() }»
try { f() } «catch (e) { rows = [] }»
try { f() } «catch (e) { state.e = 1; return undefined }»
try { f() } «catch { return }»
f()¶  .then(g)¶  .«catch(() => {})»
f().«then(g, () => null)»
const ignore = () => {}; f().«catch(ignore)»
f().«catch(() => Promise.resolve([]))»
try { f() } catch { return false }
try { f() } catch { return " " }
try { f() } catch { return defaults }
try { f() } catch { retry(); return }
try { f() } catch ({ code }) { last = code; return [] }
try { f() } catch (e) { save({ e }); return [] }
try { f() } catch { this.showError("no"); return null }
try { f(); assert.fail("no") } catch {}
try { f() } «catch (e) { const e2 = 1; return {} as Row }»
f()?.«catch(() => undefined)»
f().«catch(function () {})»
f().catch(console.error)
try { f() } catch (e) { if (e.code !== "ENOENT") throw e }
try { f() } catch { res.status(500).end(); return null }
f().catch(reject)
const p = f(); p.catch(() => {}); await expect(p).rejects.toThrow()
function g() { const p = f(); p.catch(() => {}); return p }
const p = f(); p.«catch(() => {})»; await p.«catch(() => [])»
function g(p) { p.«catch(() => {})» }; function h(p) { return p }
f().catch(() => Promise.reject(new Failure()))
z.string().catch("")
""",
    ),
    *each(
        "a.py",
        """
«except: pass»
«except (KeyError, Exception): ...»
«except Exception as e:¶  return {}»
except Exception:¶  traceback.print_exc()¶  return None
except Exception as e:¶  last = f"{e}"¶  return []
except Exception:¶  sys.exit(1)
except MyException: pass
«except Exception:¶  # nothing to do¶  return list()»
except Exception:¶  warnings.warn("no")¶  return None
except Exception:¶  if a: raise¶  return None
finally:¶  with «contextlib.suppress(Exception)»: g()
""",
        "try: f()\n%s",
    ),
    *each(
        "a.go",
        """
func f() error { «if err := g(); err != nil { return nil }»; return nil }
func f() (int, error) { «if err != nil { return 0, nil }»; return 1, nil }
func f() { «if err != nil {}» }
func f() ([]T, error) { «if err != nil {¶// none¶return []T{}, nil¶}»¶return a, nil }
func f() (n int, err error) { «if err != nil { return 0, nil }»¶return }
func f() *T { «if loadErr != nil { return nil }»¶return a }
func f() error { if a { g() } else «if err != nil { return nil }»¶return a }
func f() error { return walk(func() error { «if err != nil { return nil }»¶return a }) }
func f() (err error) { defer func() { if err != nil { tx.Rollback() } }()¶return }
func f() { «if err != nil { return }» }
func f() { go func() { if err != nil { return } }() }
func f() (int, bool) { if err != nil { return 0, false }; return 1, true }
func f() (int, error) { if err != nil { return 0, ErrGone }; return 1, nil }
func (d *D) f() { if d.err != nil { return } }
func f() { if err != nil { http.Error(w, "no", 500); return } }
func f() error { if err != nil { errs <- err; return nil }; return nil }
func f() error { if err != nil { if conn != nil { return nil }; return err }; return nil }
""",
        GO,
    ),
    *each(
        "A.java",
        """
try { g(); } «catch (IOException e) { return Optional.empty(); }»
try (var r = g()) { h(); } «catch (final A | B e) { return new ArrayList<>(); }»
return g().«exceptionally(e -> null)»;
try { g(); } catch (Exception e) { e.printStackTrace(); return null; }
try { g(); } catch (A | B e) { last = e; return null; }
try { g(); } catch (Exception e) { LOG.warn("no"); return null; }
try { g(); } catch (InterruptedException e) { Thread.currentThread().interrupt(); return null; }
try { g(); fail(); } catch (IllegalStateException expected) {}
""",
        JAVA,
    ),
    *each(
        "A.kt",
        """
try { g() } «catch (e: Exception) { }»
val a = try { g() } «catch (_: Exception) { null }»
try { g() } «catch (e: Exception) { return listOf() }»
val a = runCatching { g() }.«getOrElse { emptyList() }»
val a = runCatching { g() }.getOrElse { last = it; null }
val a = try { g() } catch (e: Exception) { last = "$e"; null }
val a = try { g() } catch (e: Exception) { fallback() }
try { g() } catch (e: Exception) { error("no") }
try { g(); fail<Unit>() } catch (e: IOException) {}
try { g() } catch (expected: IOException) {}
""",
        KOTLIN,
    ),
]

MESSAGES = [
    *each("static/jquery.min.js", "throw new Error(`no ${id}`)"),
    *each(
        "a.ts",
        """
const m = `no ${id}`; throw new Error(«m»)
let m = "no"; if (id) { m += ` ${id}` }; m += id + "!"; throw new Error(«m»)
let m = `no ${id}`; if (a) m += "!"; throw new Error(«m»)
reject(new HttpError(404, «`no ${id}`»))
throw new TRPCError({ code: "GONE", message: «`no ${id}`» })
throw new NotFound(«"no " + id»)
throw Error(«`no ${id}`»)
class A extends Error { constructor(id) { super(«`no ${id}`») } }
const most = 5; throw new Error(`over ${most}`)
throw new Error("over " + LIMIT + " rows")
throw new Error(message)
throw new TypeError(`not text but ${typeof a}`)
throw new TypeError(«`${a} is ${typeof a}`»)
throw new Error(a ? "one" : "two")
throw new AppError("no", `${id}`)
const url = new URL(`/a/${id}`)
""",
    ),
    *each(
        "a.py",
        """
if a:¶    m = f"no {a}"¶    raise E(«m»)¶  m = "no"¶  raise E(m)
raise HTTPException(status_code=404, detail=«f"no {a}"»)
raise E(«_("no %(a)s") % {"a": a}») from None
raise E(«"no " + str(a)»)
raise E(«"no {a}".format(a=a)»)
future.set_exception(ValueError(«f"no {a}"»))
raise E("over %d and %d" % (1, LIMIT))
raise E("over {}".format(3))
raise E(a % 2)
m = "no"¶  m += f" {a}"¶  log(m)¶  if a:¶    raise E(«m») from None
raise TypeError("not text but %s" % type(a).__name__)
raise TypeError(«f"{a} is no {self.__class__.__name__}"»)
from click import UsageError¶  raise UsageError(f"no {a}")
raise E("no %s", a)
raise SystemExit(f"no {a}")
error = ValueError(«f"no {a}"»)¶  error.code = 1¶  raise error
""",
        "def f(a):\n  %s",
    ),
]

SLEEPS = [
    *each(
        "a.test.ts",
        """
await page¶  .«waitForTimeout»(500)
cy.get("a")¶  .«wait»(2 * SECOND)
await new Promise((done) => { «setTimeout(() => done(), 50)» })
const sleep = (ms) => new Promise((r) => setTimeout(r, ms)); await «sleep(50)»
const nap = (ms) => new Promise((r) => «setTimeout(r, ms)»)
import { delay } from "./timing"; await «delay(50)»
for (const a of all) { await «sleep(50)» }
it("a", () => { vi.useFakeTimers() }); it("b", async () => { await «sleep(50)» })
it("a", async () => { vi.useFakeTimers(); vi.useRealTimers(); await «sleep(50)» })
it("a", async () => { vi.useFakeTimers(); const p = new Promise((r) => setTimeout(r, 50)) })
beforeEach(() => { jest.useFakeTimers() }); it("a", async () => { await sleep(50) })
beforeEach(() => jest.useFakeTimers()); it("a", async () => { await sleep(50) })
while (!ready()) await sleep(50)
for (let i = 0; i < 9; i++) { if (ready()) break; await sleep(50) }
for (let i = 0; i < 9 && !ready(); i++) await sleep(50)
await new Promise((r) => setTimeout(r, 0))
new Promise((resolve, reject) => { on("a", resolve); setTimeout(reject, 50) })
cy.wait("@items"); cy.wait(["@a", "@b"]); cy.wait(alias); cy.wait(items)
await wait(params)
it("a", (done) => { f(); «setTimeout(done, 50)» })
await expect(async () => { await page.waitForTimeout(50) }).toPass()
await vi.waitFor(async () => { await sleep(50) })
load.mockImplementation(async () => { await sleep(50) })
const load = vi.fn(async () => { await sleep(50) }); await «sleep(50)»
await page.route("/a", async (route) => { await sleep(50) })
import { setTimeout } from "node:timers/promises"; await «setTimeout(50)»
import * as timers from "timers/promises"; await «timers.setTimeout(50)»
await new Promise<void>((resolve) => «window.setTimeout(resolve, 50)»)
await new Promise(function (resolve) { «setTimeout(function () { resolve() }, 50)» })
const nap = promisify(setTimeout); await «nap(50)»
await «Bun.sleep(50)»
setTimeout(() => emitter.emit("a"), 50)
for await (const a of all) { if (a) break; await sleep(50) }
""",
    ),
    *each(
        "test_a.py",
        """
page.«wait_for_timeout»(500)
«time.sleep(delay)»
for _ in range(9):¶    if ready(): break¶    time.sleep(1)
mocker.patch("time.sleep")¶  time.sleep(1)
monkeypatch.setattr(time, "sleep", fake)¶  time.sleep(1)
with mock.patch("time.sleep"):¶    time.sleep(1)
pass¶@patch("time.sleep")¶def test_b(m):¶  time.sleep(1)
time.sleep(0.0)
run(asyncio.wait_for(asyncio.sleep(9), 0.1))
def slow(): time.sleep(1)¶  load = Mock(side_effect=slow)¶  «time.sleep(1)»
def settle(): «time.sleep(1)»¶  settle()
for _ in range(9):¶    try:¶      return connect()¶    except OSError:¶      time.sleep(1)
""",
        PYTHON_TEST,
    ),
    *each(
        "a_test.go",
        """
«<-time.After(time.Second)»
for _, c := range cases { «time.Sleep(c.d)» }
for i := 0; i < 3; i++ { «time.Sleep(d)» }
for !ready() { time.Sleep(d) }
serve(func(w http.ResponseWriter, r *http.Request) { time.Sleep(d) }); «time.Sleep(d)»
}¶func (s *slow) Read(b []byte) (int, error) { time.Sleep(d)
for i := 0; i < 9 && !ready(); i++ { time.Sleep(d) }
select { case <-done: case <-time.After(d): t.Fatal("late") }
select { case now := <-time.After(d): use(now) }
select { case <-done: «<-time.After(d)» }
for _, c := range cases { t.Run(c, func(t *testing.T) { if c { return }; «time.Sleep(d)» }) }
for range 9 { if ready() { break }; time.Sleep(d) }
for a := time.Now(); time.Since(a) < d; { time.Sleep(d) }
""",
        GO_TEST,
    ),
    *each(
        "ATest.java",
        """
«TimeUnit.SECONDS.sleep(1)»;
«MILLISECONDS.sleep(1)»;
for (String a : all) { «Thread.sleep(5)»; }
while (!ready()) Thread.sleep(5);
for (int i = 0; i < 9; i++) { if (ready()) break; Thread.sleep(5); }
for (int i = 0; i < 9 && !ready(); i++) { Thread.sleep(5); }
do { Thread.sleep(5); } while (!ready());
Thread.sleep(0L);
when(a.load()).thenAnswer(call -> { Thread.sleep(5); return 1; });
«java.lang.Thread.sleep(Duration.ofSeconds(1))»;
""",
        JAVA,
    ),
    *each(
        "ATest.kt",
        """
runBlocking { «delay(5)» }
runTest { «Thread.sleep(5)» }
repeat(3) { «Thread.sleep(5)» }
runTest { delay(5) }
every { a.load() } answers { Thread.sleep(5) }
runBlocking(IO) { launch { «kotlinx.coroutines.delay(5)» } }
repeat(9) { if (ready()) return@repeat; Thread.sleep(5) }
while (!ready()) { Thread.sleep(5) }
repeat(9) { if (ready()) return; Thread.sleep(5) }
for (i in 1..9) { if (ready()) break; Thread.sleep(5) }
""",
        KOTLIN,
    ),
]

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
def test_a():¶  with django_assert_num_queries(1): f()
def test_a(): client.get("/").raise_for_status()
def test_a():¶  def test_inner(): pass¶  assert test_inner
@pytest.mark.skip¶def test_a(): pass
class Client:¶  def test_connection(self): pass
""",
    ),
]

RETRIED = [
    *each(
        "a.test.ts",
        """
«jest.retryTimes(3, { logErrorsBeforeRetry: true })»
describe("a", function () { «this.retries(2)» })
test.describe.configure({ «retries»: 2 })
it("a", { «retries»: { runMode: 2 } }, f)
jest.retryTimes(0)
it("a", { retry: 0 }, f)
it("a", () => { connect({ retries: 3 }) })
""",
    ),
    *each(
        "playwright.config.ts",
        """
export default defineConfig({ «retries: 2» })
export default defineConfig({ retries: 0 })
""",
    ),
    *each(
        "test_a.py",
        """
pytestmark = «pytest.mark.flaky»(reruns=2)
from flaky import flaky¶«@flaky(max_runs=3)»¶def test_a(): pass
@«retry»(stop=3)¶def test_a(): pass
@retry(stop=3)¶def connect(): pass
@pytest.mark.flaky(reruns=0)¶def test_a(): pass
""",
    ),
]

CHANCE = [
    *each(
        "a.test.ts",
        """
expect(f(«Math.random()»)).toBe(1)
const all = Array.from({ length: 9 }, () => «Math.random()»); const n = f(all); assert.ok(n)
vi.spyOn(Math, "random").mockReturnValue(0.5); expect(Math.random()).toBe(0.5)
it("a", () => { const n = Math.random() }); it("b", () => { const n = 1; expect(n).toBe(1) })
const n = Math.random(); expect(a.n).toBe("n")
""",
    ),
    *each(
        "test_a.py",
        """
«random.shuffle(items)»¶  assert first(items) == 1
rng = «np.random.default_rng()»¶  self.assertTrue(rng.random() < 1)
from random import choice¶  assert «choice(items)»
random.seed(7)¶  assert random.random() < 1
np.random.seed(7)¶  assert np.random.rand() < 1
time.sleep(random.random())¶  assert ready()
""",
        PYTHON_TEST,
    ),
    *each(
        "a_test.go",
        """
r := rand.New(«rand.NewSource(time.Now().UnixNano())»)¶require.Equal(t, 1, r.Intn(9))
if got := f(«rand.Intn(9)»); got != 1 { t.Errorf("no") }
err := listen(rand.Intn(9))¶if err != nil { t.Fatal(err) }
rand.Seed(7)¶if rand.Intn(9) != 1 { t.Fatal() }
""",
        GO_TEST,
    ),
]

CLOCKS = [
    *each(
        "a.test.ts",
        """
const a = performance.now(); f(); const b = performance.now(); expect(«b - a»).toBeLessThan(9)
const a = Date.now(); f(); expect(«Date.now()»).toBeLessThan(a + 9)
expect(order.created).toBe(«Date.now()»)
const a = Date.now(); f(); console.log(Date.now() - a); expect(b).toBe(1)
const old = Date.now() - 1000; expect(expired(old)).toBe(true)
expect(expired(Date.now())).toBe(false)
vi.useFakeTimers(); const a = Date.now(); expect(Date.now() - a).toBe(0)
""",
    ),
    *each(
        "test_a.py",
        """
a = time.time()¶  self.assertLess(«time.time() - a», 1)
a = datetime.now()¶  took = («datetime.now() - a»).total_seconds()¶  assert took < 1
a = time.time()¶  while not ready():¶    assert time.time() - a < 5
with freeze_time("2020"):¶    a = time.time()¶    assert time.time() - a == 0
assert render() == datetime.now().year
assert expired(datetime.now() - timedelta(days=1))
""",
        PYTHON_TEST,
    ),
    *each(
        "a_test.go",
        """
a := time.Now()¶took := «time.Now().Sub(a)»¶assert.Less(t, took, d)
if took := «time.Since(a)»; took > d { t.Errorf("slow") }
for !ready() { if time.Since(a) > d { t.Fatal("never ready") } }
if !ready() { t.Fatalf("not ready after %v", time.Since(a)) }
""",
        GO_TEST,
    ),
]

PRINTS = [
    *each("a.ts", "«console.error(e)»\nfunction f(console) { console.log(1) }\nconsole.time()"),
    *each("a.test.ts", "console.log(1)"),
    *each("a.py", "«print(1, file=sys.stderr)»\nprint(1, file=report)\nprinter.print(1)"),
    *each("a.go", 'import l "log"¶func f() { «l.Println(1)» }\nfunc f() { fmt.Fprint(w, 1) }', GO),
]

UNTRACED = [
    *each(
        "a.ts",
        """
export const «get» = async () => { const inner = () => 1; return all.map((a) => a) }
class A { constructor() {} «list»() {} @Span() find() {} }
router.get("«/orders»", async (req, res) => {})
export const get = () => tracer.startActiveSpan("get", (span) => f())
export const get = withSpan("get", async function get() {})
""",
    ),
    *each(
        "a.py",
        """
async def «get»():¶  def inner(): pass¶def _own(): pass
def get():¶  with tracer.start_as_current_span("get"): pass
""",
    ),
    *each(
        "a.go",
        """
func (s *S) «Get»() { go func() {}() }
func (s *S) Get() { ctx, span := s.tracer.Start(ctx, "Get") }
func «Get»() { server.Start(ctx, "Get") }
""",
        GO,
    ),
]

SAMPLES = {
    "postgres-js-rowcount": ROWCOUNT,
    "swallowed-error": SWALLOWED,
    "variable-error-message": MESSAGES,
    "sleep-in-test": SLEEPS,
    "focused-test": FOCUSED,
    "skipped-test": SKIPPED,
    "test-without-assertion": IDLE,
    "retried-test": RETRIED,
    "unseeded-random-in-test": CHANCE,
    "wall-clock-in-test": CLOCKS,
    "unstructured-logging": PRINTS,
    "untraced-handler": UNTRACED,
}
