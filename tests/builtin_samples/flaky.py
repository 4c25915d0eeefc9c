"""Samples of the lessons on tests that depend on time or chance."""

from builtin_samples.forms import GO_TEST, JAVA, KOTLIN, PYTHON_TEST, each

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
const wait = (ms = 50) => new Promise((r) => setTimeout(r, ms)); «await wait()»
const wait = (ms = 0) => new Promise((r) => setTimeout(r, ms)); await wait()
import { wait } from "./events"; await wait()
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
it("a", () => { serve({ onRequest: async () => { await sleep(50); seen = 1 } }) })
it("a", () => { serve({ async close() { await sleep(50); seen = 1 } }) })
it("a", () => { run({ check: async () => { await «sleep(50)»; expect(a).toBe(1) } }) })
it("a", async () => { await limit(async () => { await sleep(50); return 1 }) })
it("a", async () => { await act(async () => { await «sleep(50)» }) })
it("a", async () => { async function settle() { await «sleep(50)» } })
it("a", async () => { await «sleep(50)»; return request(app).expect(200) })
async function open() { click(); await «sleep(50)»; return dialog }
app.get("/", async (req, res) => { await sleep(50); res.end() })
it("a", (done) => { f(); «setTimeout»(() => { expect(a).toBe(1); done() }, 50) })
async function open() { await «sleep(50)»; return dialog }; await open()
async function addUser(request, name) { post(name); await «sleep(50)» }
function mockServer() { server.listen(80); await «sleep(50)» }
const slowLoad = async () => { await sleep(50) }
for await (const a of all) { if (a) break; await sleep(50) }
""",
    ),
    *each(
        "test_a.py",
        """
page.«wait_for_timeout»(500)
«time.sleep(delay)»
from threading import Event¶  «Event().wait(0.5)»
import threading¶  «threading.Event().wait(timeout=1)»
import threading¶  done = threading.Event(); start(done); assert done.wait(5)
import threading¶  while not ready(): threading.Event().wait(0.1)
for _ in range(9):¶    if ready(): break¶    time.sleep(1)
mocker.patch("time.sleep")¶  time.sleep(1)
monkeypatch.setattr(time, "sleep", fake)¶  time.sleep(1)
with mock.patch("time.sleep"):¶    time.sleep(1)
pass¶@patch("time.sleep")¶def test_b(m):¶  time.sleep(1)
time.sleep(0.0)
run(asyncio.wait_for(asyncio.sleep(9), 0.1))
def slow(): time.sleep(1)¶  load = Mock(side_effect=slow)¶  «time.sleep(1)»
def settle(): «time.sleep(1)»¶  settle()
async def chunks():¶    await asyncio.sleep(1)¶    yield 1¶  read(chunks())
async def job(): await asyncio.sleep(1)¶  pool.submit(job)
def check():¶    «time.sleep(1)»¶    assert ready()¶  pool.submit(check)
pass¶class SlowDisk:¶  def read(self): time.sleep(1)¶def test_b(): «time.sleep(1)»
pass¶class TestDisk:¶  def test_b(self): «time.sleep(1)»
def read():¶    «time.sleep(1)»¶    return queue.size¶  assert read() == 0
pass¶def fake_s3():¶  server.start()¶  «time.sleep(1)»
pass¶def test_slow_disk(): «time.sleep(1)»
pass¶@shared_task¶def job(): time.sleep(1)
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
}¶func (s *slowDisk) Lookup() { time.Sleep(d)
}¶func (s *Suite) TestB() { «time.Sleep(d)»
run(Job{Handler: func() error { time.Sleep(d); return nil }})
cache.load = func() { time.Sleep(d) }
run(Case{check: func(t *testing.T) { «time.Sleep(d)» }})
go func() { time.Sleep(d); cancel() }()
go func() { «time.Sleep(d)»; assert.True(t, done) }()
}¶func (s *mockServer) Start() { go s.serve(); «time.Sleep(d)»
go func() { start(); «time.Sleep(d)»; cancel() }()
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
new Thread(() -> { try { Thread.sleep(5); stop(); } catch (Exception e) {} }).start();
}¶Response dispatch(Request a) { Thread.sleep(5);
}¶@BeforeEach void mockServer() { «Thread.sleep(5)»;
}¶@Test void slowDisk() { «Thread.sleep(5)»;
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
}¶fun slowLoad() { Thread.sleep(5)
}¶@Test fun slowDisk() { «Thread.sleep(5)»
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
api.post("/").send({ at: new Date() }).expect((r) => expect(r.ok).toBe(true))
expect(«Date.now()»).toBe(order.created)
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
