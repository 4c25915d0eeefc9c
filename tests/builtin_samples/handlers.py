"""Samples of `swallowed-error`."""

from builtin_samples.forms import GO, JAVA, KOTLIN, each

SWALLOWED = [
    *each(
        "a.go",
        """
func f() error { «if err := s.Save(a); err != nil && err != io.EOF { return nil }»¶return g() }
func f() error { if err := s.Save(a); err != nil && quiet { return nil }¶return g() }
func f() { «if err := s.Load(a); err != nil { seen[a] = nil; return }»¶g() }
func f() { if err := s.Load(a); err != nil { seen[a] = failed; return }¶g() }
""",
        GO,
    ),
    *each("static/jquery.min.js", "try { f() } catch {}"),
    *each("src/generated/client.ts", "try { f() } catch {}"),
    *each("vendor/a.go", "func f() { if err != nil {} }", GO),
    *each("a.py", "def f():¶  try: return db.page()¶  «except Exception: return [], 0»"),
    *each("a.py", "def f():¶  try: return db.page()¶  «except Exception: return pd.DataFrame()»"),
    *each(
        "A.kt",
        """
val a = runCatching { api.list() }.«getOrDefault(emptyList())»
val a = runCatching { api.list() }.«getOrNull().orEmpty()»
val a = runCatching { api.list() }.«getOrNull() ?: listOf()»
val a = dao.rows().«catch { emit(emptyList()) }»
val a = runCatching { api.list() }.onFailure { log(it) }.getOrDefault(emptyList())
val a = runCatching { api.list() }.getOrDefault(cached)
val a = dao.rows().catch { emit(Failed(it)) }
""",
        KOTLIN,
    ),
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
try { f() } «catch { return { rows: [], total: 0, next: null } }»
try { f() } «catch { return { data: [] } satisfies Page }»
try { f() } «catch { return EMPTY_LIST }»
try { f() } «catch { setRows([]); setLoading(false) }»
try { f() } «catch { return NextResponse.json({ rows: [] }) }»
try { f() } «catch { /* if anything goes wrong, just return an empty array */ return [] }»
f().«catch(() => ({ items: [] }))»
try { f() } catch { return { rows: [], ok: false } }
try { f() } catch (e) { return { rows: [], cause: e } }
try { f() } catch { setRows([]); setError("no rows") }
try { f() } catch { return res.status(500).json([]) }
try { f() } catch { return { rows: cached[0] } }
try { return Array.from(document.querySelectorAll(a)) } catch { return [] }
it("a", async () => { expect(await f().catch(() => [])).toEqual(before) })
it("a", async () => { expect(await f().«catch(() => [])»).toEqual([]) })
it("a", () => { if (a) { void f().catch(() => {}) }; return g(() => expect(b).toBe(1)) })
it("a", () => { void f().«catch(() => {})» })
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
try { f() } «catch (e) { void e; return [] }»
const next = previous.catch(() => undefined).then(run)
const turn = tails.get(a)?.catch(() => undefined) ?? Promise.resolve()
const tail = task.then(() => undefined, () => undefined)
api.get(a).«catch(() => undefined)».then(run)
task.«catch(() => [])».then(render)
const p = f(); p.catch(() => {}); await Promise.race([p, timeout])
const p = f(); p.catch(() => {}); await Promise.all([other, p])
async function drain(work) { await Promise.race([work.catch(() => undefined), timer()]) }
const work = save(); await Promise.race([work.«catch(() => undefined)», timer()])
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
except KeyError: raise¶else:¶  with «contextlib.suppress(Exception)»: g()
""",
        "try: f()\n%s",
    ),
    *each(
        "a.go",
        """
func f() error { «if err := g(); err != nil { return nil }»; return nil }
func f() (int, error) { «if err != nil { return 0, nil }»; return 1, nil }
func f() { «if err != nil {}» }
func f() error { «if err != nil { _ = err; return nil }»¶return a }
func f() ([]T, error) { «if err != nil || len(a) < 2 { return nil, nil }»¶return a, nil }
func f() ([]T, error) { «if a == nil || err != nil { return nil, nil }»¶return a, nil }
func f() error { if gone(a) && err != nil { return nil }¶return a }
func f() M { «if err != nil { return make(map[string]int) }»¶return a }
func f() int { «if err != nil { return 0 }»¶return a }
func f() M {¶all := make(map[string]int)¶«if err != nil {¶return all¶}»¶return all¶}
func f() []T {¶var all []T¶«if err != nil {¶return all¶}»¶return all¶}
func f() []T {¶var all []T¶all = append(all, a)¶if err != nil {¶return all¶}¶return all¶}
func f() ([]T, error) { «if err != nil {¶// none¶return []T{}, nil¶}»¶return a, nil }
func f() (n int, err error) { «if err != nil { return 0, nil }»¶return }
func f() *T { «if loadErr != nil { return nil }»¶return a }
func f() error { if a { g() } else «if err != nil { return nil }»¶return a }
func f() error { return walk(func() error { «if err != nil { return nil }»¶return a }) }
func f() (err error) { defer func() { if err != nil { tx.Rollback() } }()¶return }
func f() { «if err != nil { return }» }
func f() { var err error¶defer func() { report(err) }()¶if err = g(); err != nil { return } }
func f() { defer func() { report(err) }()¶«if err := g(); err != nil { return }» }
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

# Each kind of intent, and then code that comes near it.
MEANT = [
    *each(
        "a.ts",
        """
try { return JSON.parse(raw.trim()) } catch { return null }
try { setDraft(JSON.parse(raw)) } catch {}
try { link.setAttribute("href", new URL(href, base)) } catch {}
try { sharp = require("sharp") } catch {}
await fs.stat(path).catch(() => null)
try { body = await response.clone().json() } catch { return }
try { bytes = Uint8Array.from(atob(a + "=".repeat(2)), (c) => c.charCodeAt(0)) } catch { return null }
try { return execSync("which chromium").trim() } catch { return null }
const body = await response.json().catch(() => ({}))
try { return a.b.c } catch { return undefined }
try { localStorage.setItem("a", b.label()) } catch { /* ignore */ }
try { await save.mutateAsync(a); close() } catch {}
try { socket.close() } catch {}
reader.cancel().catch(() => {})
try { f() } finally { await fs.unlink(a).catch(() => {}) }
it("a", async () => { try { f() } finally { await drop(a).catch(() => {}) } })
try { await fs.access(a) } catch { return [] }
try { f() } catch (e) { await tx.rollback().catch(() => {}); throw e }
afterEach(async () => { await db.drop().catch(() => {}) })
while (a) { try { await connect(); break } catch {} }
let lang = "en"; try { lang = detect(a) } catch {}
const a = await load().catch(() => null); if (!a) throw new Gone()
try { await run() } catch {} expect(calls).toBe(1)
""",
    ),
    *each(
        "a.py",
        """
try: import ujson¶except Exception: ujson = None
try: n = int(text)¶except Exception: n = None
with contextlib.suppress(Exception): socket.close()
def tearDown(self):¶  try: self.flush()¶  except Exception: pass
@pytest.fixture¶def row():¶  yield 1¶  try: db.delete(1)¶  except Exception: pass
""",
    ),
    *each(
        "a.go",
        """
func f() string { u, err := url.Parse(a)¶if err != nil { return "" }¶return u.Host }
func f() error { if _, err := os.Stat(a); err != nil { return nil }¶return g() }
func f() int { var n, err = strconv.Atoi(a)¶if err != nil { return 0 }¶return n }
func f() { Eventually(func() string { a, err := get()¶if err != nil { return "" }¶return a }) }
func f() { wait.Poll(d, func() (bool, error) { if err != nil { return false, nil }¶return true, nil }) }
""",
        GO,
    ),
    *each(
        "A.java",
        """
try { return g(); } catch (NumberFormatException | DateTimeParseException e) { return null; }
try { stream.close(); } catch (IOException e) {}
try { job.get(); } catch (CancellationException e) {}
""",
        JAVA,
    ),
    *each(
        "A.kt",
        """
val a = try { text.toInt() } catch (e: Exception) { null }
val a = try { g() } catch (e: java.text.ParseException) { null }
""",
        KOTLIN,
    ),
]

NEARLY_MEANT = [
    *each(
        "a.ts",
        """
try { return JSON.parse(raw) } «catch { return [] }»
try { return JSON.parse(await load(a)) } «catch { return null }»
try { return JSON.parse(fs.readFileSync(a)) } «catch { return null }»
try { console.log(total()) } «catch {}»
try { save(JSON.parse(raw)) } «catch {}»
try { await take(JSON.parse(raw)) } «catch {}»
try { return await sql`SELECT a.b` } «catch { return null }»
fetch(a).then((r) => r.json()).«catch(() => null)»
try { store.write(a); console.log("saved") } «catch {}»
try { file.write(a); file.close() } «catch {}»
orders.cancel(id).«catch(() => {})»
try { f() } catch { await g().«catch(() => {})» }
function issue() { try { return load() } «catch { return null }» }
function f() { try { return await db.get(a) } «catch {}» return [] }
function f() { try { all.map((a) => { return g(a) }) } «catch {}» return all }
for (const a of all) { try { await send(a) } «catch {}» }
let rows = []; try { rows = await load() } «catch {}»
const a = await load().«catch(() => null)»; if (!a) return
try { expect(f()).toBe(1) } «catch {}» expect(calls).toBe(1)
try { store.write(a) } «catch { /* noop */ }»
try { store.write(a) } «catch { /* this never throws */ }»
try { store.write(a) } «catch {¶// Silently ignore any errors, nothing we can do here.¶}»
try { store.write(a) } «catch {¶// TODO: show a banner to the customer¶}»
try { store.write(a) } «catch {¶// logger.warn("store unavailable", e)¶}»
try { store.write(a) } «catch {¶// eslint-disable-next-line no-empty¶}»
try { store.write(a) } «catch { /* 忽略错误 */ }»
api.get("http://shop/unpaid/orders").«catch(() => [])»
/** Returns null if it could not be found. */¶function f() { return g().«catch(() => null)» }
function isValid(a) { try { db.save(a) } «catch {}» return a.ok }
function hasAccess(a) { return roles(a).«catch(() => [])» }
let config = {}; try { config = JSON.parse(raw) } «catch {}»
function f() { try { return JSON.parse(raw) } «catch {}» return {} }
try { return require("./config.json") } «catch { return {} }»
try { dispatch(JSON.parse(raw)) } «catch {}»
const rows = await response.json().«catch(() => [])»
try { return await analytics.revenue() } «catch { return [] }»
try { await add.mutateAsync(a); await api.charge(a) } «catch {}»
function close() { try { db.commit() } «catch {}» }
function cleanupSessions() { try { db.expire() } «catch {}» }
try { f() } finally { await db.save(a).«catch(() => {})» }
function f() { for (let i = 0; i < 3; i++) { try { g(); return } «catch {}» } }
let total = 0; try { total = await balance() } «catch {}»
const a = await load().«catch(() => null)»; if (!a) throw new NotFoundError()
try { sendEmail(a) } «catch { /* Email sending failed, continue anyway */ }»
try { f() } «catch { /* In a real app, we would log this */ }»
/** Returns an empty array on error. */¶function f() { return g().«catch(() => [])» }
function tryLoad() { try { return db.query(a) } «catch { return null }» }
const userOrNull = () => load().«catch(() => null)»
function cleanup() { try { db.drop() } «catch {}» }
for (const a of all) await unlink(a).«catch(() => undefined)»
function f() { try { return await cache.get(a) } «catch {}» return db.get(a) }
try {¶  // The sidebar lists recent orders.¶  f()¶  g()¶} «catch {}»
// Load the customer's orders.¶api.get(a).«catch(() => [])»
""",
    ),
    *each(
        "a.py",
        """
try: store.write(a)¶«except Exception:¶  # best effort¶  pass»
try: store.write(a)¶«except Exception:  # noqa: BLE001 pylint: disable=broad-except¶  pass»
try: return json.loads(requests.get(a).text)¶«except Exception: return None»
with «contextlib.suppress(Exception)»: store.write(a)
def rows():¶  yield 1¶  try: db.delete(1)¶  «except Exception: pass»
""",
    ),
    *each(
        "a.go",
        """
func f() (*U, error) { u, err := url.Parse(a)¶«if err != nil { return nil, nil }»¶return u, nil }
func f() error { «if err := file.Close(); err != nil { return nil }»¶return g() }
func f() Config { «if err := json.Unmarshal(a, &c); err != nil { return Config{} }»¶return c }
func f() []T { «if err := json.Unmarshal(a, &c); err != nil { return nil }»¶return c }
func f() { «if err := json.NewDecoder(a).Decode(&c); err != nil { return }»¶g(c) }
func f() (int, error) { a, err := os.Stat(p)¶«if err != nil { return 0, nil }»¶return a.Size(), nil }
func f() string { u, err := db.Name(a)¶«if err != nil { return "" }»¶return u }
""",
        GO,
    ),
    *each(
        "A.java",
        """
try { return g(); } «catch (NumberFormatException | IOException e) { return null; }»
try { g(); } «catch (IOException ignored) {}»
try { return g(); } «catch (JsonProcessingException e) { return List.of(); }»
try { repo.save(a); } «catch (IllegalArgumentException e) {}»
try (var a = open()) { a.close(); } «catch (IOException e) {}»
""",
        JAVA,
    ),
    *each("A.kt", "val a = try { api.count().toInt() } «catch (e: Exception) { null }»", KOTLIN),
]
