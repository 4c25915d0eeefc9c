"""Samples of the other lessons on errors that reach nobody."""

from builtin_samples.forms import GO, each

FAILING = GO % "func f() error {\n%s\nreturn nil\n}"
ASYNC = "async def f():\n  %s"

DROPPED = {
    "skipped-on-error": [
        *each(
            "a.go",
            """
for range all { b, err := query(a)¶«if err != nil {¶continue // skip on error¶}» }
for range all { b, err := query(a)¶if err != nil { log.Print(err); continue } }
for range all { b, err := query(a)¶«if err != nil && !errors.Is(err, ErrGone) { continue }» }
for range all { b, err := query(a)¶if err != nil && lenient { continue } }
for range all { b, err := strconv.Atoi(a)¶if err != nil { continue } }
for range all { if err := ValidateName(a); err != nil { continue } }
for attempt := range 3 { if err := dial(); err != nil { continue } }
""",
            FAILING,
        ),
        *each(
            "a.ts",
            """
for (const a of all) { try { await send(a) } «catch { continue }» }
for (const a of all) { try { b = JSON.parse(a) } catch { continue } }
""",
        ),
    ],
    "logged-then-empty": [
        *each(
            "a.ts",
            """
try { f() } «catch (error) { const e = error as Error; getLog().warn({ e }); return {} }»
f().«catch((e) => { console.error(e); return [] })»
try { f() } «catch (e) { logger.error(e); return { rows: [], total: 0 } }»
try { f() } catch (e) { logger.error(e); return { rows: [], ok: false } }
try { f() } catch (e) { logger.error(e); return null }
try { f() } «catch (e) { authLogger.warn(e); return [] }»
try { f() } «catch (e) { logError(e); return [] }»
try { f() } catch (e) { dialog.open(e); return [] }
try { f() } catch (e) { logger.error(e); setFailed(true); return [] }
""",
        ),
        *each(
            "a.go",
            """
func f() []T { «if err != nil { log.Print(err); return nil }»¶return a }
func f() (*T, error) { «if err != nil { log.Print(err); return nil, nil }»¶return a, nil }
func f() (a *T, err error) { if err != nil { log.Print(err); return }¶return }
func f() *T { if err != nil { log.Print(err); return nil }¶return a }
func f() []T { «if err != nil { fs.Debugf("%v", err); return nil }»¶return a }
""",
            GO,
        ),
        *each(
            "a.py",
            """
try: return f()¶  «except sqlite3.Error as e: log.error(e); return []»
try: return f()¶  except KeyError as e: log.error(e); return []
""",
            ASYNC,
        ),
    ],
    "logged-failed-write": [
        *each("a.py", "try: path.write_text(a)¶  «except OSError as e: log.error(e)»", ASYNC),
        *each(
            "a.ts",
            """
function f() { try { db.save(a) } «catch (e) { logger.error(e) }» }
function f() { try { db.save(a) } «catch (e) { logger.error(e) }» return { ok: true } }
function f() { try { db.save(a) } catch (e) { logger.error(e); return false } return true }
function f() { if (a) { try { db.deleteUser(a) } «catch (e) { logger.error(e) }» } }
function f() { try { writeCache(a) } catch (e) { logger.error(e) } }
function f() { try { draw(a) } catch (e) { logger.error(e) } }
async function saveUsage() { await redis.incr(a).«catch((e) => { logger.error(e) })» }
async function saveUsage() { await redis.incr(a).catch((e) => { logger.error(e) }); await go() }
function f() { try { db.save(a) } «catch (e) { logger.error(e) }» logger.info("saved") }
function f() { for (const a of all) { try { db.save(a) } catch (e) { logger.error(e) } } }
""",
        ),
        *each(
            "a.go",
            """
«if err := db.Save(a); err != nil { log.Print(err) }»
if err := db.Save(a); err != nil { log.Print(err); return err }
""",
            FAILING,
        ),
    ],
    "guessed-on-error": [
        *each(
            "a.ts",
            """
try { return await db.count() } «catch { return 0 }»
try { return await readConfig() } «catch { return DEFAULT_CONFIG }»
try { setRows(await api.list()) } catch { setRows([]) }
api.branch().«catch(() => "main")»
api.branch().catch(() => "unknown")
try { return await api.list() } catch { return { rows: [], failed: true } }
try { return await api.list() } catch { return [] }
try { return measure(a) } catch { return 0 }
""",
        ),
        *each("a.py", "def f():¶  try: return db.page()¶  «except Exception: return 0, 0»"),
        *each(
            "a.go",
            """
func f() (*C, error) { a, err := Load()¶«if err != nil { return DefaultConfig(), nil }»¶return a, nil }
func f() (*C, error) { a, err := Load()¶if err != nil { return DefaultConfig(), err }¶return a, nil }
""",
            GO,
        ),
    ],
    "swallowed-io-error": each(
        "a.py",
        """
try: path.write_text(a)¶«except (OSError, KeyError): pass»
try: rows = db.query(a)¶«except sqlite3.Error: rows = []»
try: path.write_text(a)¶except Exception: pass
try: path.write_text(a)¶except OSError: log.warning("not saved")
try: path.unlink()¶except OSError: pass
try: a = path.read_text()¶except OSError: a = None
""",
    ),
    "failed-status-as-empty": each(
        "a.ts",
        """
function f() { «if (!res.ok) { return [] }» }
function f() { if (!res.ok) { log(res.status); return [] } }
function f() { if (!parsed.ok) return [] }
function f() { if (res.status === 404) return [] }
""",
    ),
    "dropped-cause": [
        *each(
            "a.ts",
            """
try { await load(a) } «catch (e) { throw new Error("no access") }»
try { await load(a) } catch (e) { throw new Error(`no: ${e}`) }
try { JSON.parse(a) } catch { throw new Error("not JSON") }
try { await lookUp(a) } «catch { throw new Error("no host") }»
try { await a.move() } «catch (e) { toast.error(t("Try again")) }»
try { await a.move() } «catch {¶log.warn(¶"could not move it",¶)¶}»
try { await a.move() } «catch { res.status(500).end() }»
try { await a.move() } catch (e) { log.warn("could not move it"); report(e) }
try { await a.move() } catch { res.status(400).send("failed") }
try { a.move() } catch { log.warn("could not move it") }
""",
        ),
        *each(
            "a.py",
            """
try: load(a)¶«except Exception: raise Gone() from None»
try: load(a)¶except Exception: raise Gone()
try: load(a)¶«except Exception: log.warning("load failed")»
try: load(a)¶except Exception: log.exception("load failed")
try: load(a)¶except Exception: log.warning("load failed", exc_info=True)
try: load(a)¶except Exception: log.warning("load failed"); raise
""",
        ),
        *each(
            "a.go",
            """
«if err := cmd.Run(); err != nil { return errors.New("no such order") }»
if err := cmd.Run(); err != nil { return fmt.Errorf("git: %s", stderr.String()) }
if _, err := exec.LookPath("gh"); err != nil { return errors.New("install gh") }
«if err := render(a); err != nil { return fail(http.StatusInternalServerError) }»
«if err := s.Move(ctx, a); err != nil { log.Print("cannot move it") }»
if err := s.Move(ctx, a); err != nil { log.Print("cannot move it", err) }
if err := s.Move(ctx, a); err != nil { return fail(http.StatusBadRequest, "cannot move it") }
""",
            FAILING,
        ),
    ],
    "success-only-check": [
        *each(
            "a.go",
            """
«if err := json.Unmarshal(a, &b); err == nil {» use(b) }
b, err := load(a)¶«if err == nil {» use(b) }
b, err := load(a)¶if err == nil { use(b) }¶report(err)
if b, err := load(a); err == nil { use(b) } else { report(err) }
if b, err := load(a); err == nil { return use(b) }
if _, err := os.Stat(a); err == nil { use(a) }
«if b, err := load(a); err == nil && b != nil {» use(b) }
if a { use(a) } else if b, err := load(a); err == nil { use(b) }
""",
            FAILING,
        ),
        *each(
            "a.go",
            """
func f() { «if b, err := s.Ensure(ctx, a); err == nil {» use(b) } }
func f() { if b, err := os.ReadFile(a); err == nil { use(b) } }
func f() { if b, err := user.Current(); err == nil { use(b) } }
func f() (*T, error) { «if b, err := load(a); err == nil {» return b, nil }¶return nil, nil }
func f() (*T, error) { if b, err := load(a); err == nil { return b, nil }¶return other(a) }
""",
            GO,
        ),
    ],
    "discarded-error": [
        *each(
            "a.go",
            """
«_ = cmd.Run()» // Best effort, ignore errors
«out, _ := exec.Command("git").Output()»
_, _ = w.Write(a)
_ = file.Close()
«running, _, _ := daemon.IsRunning(a)»
«usage, _ := s.Usage(r.Context())»
user, _ := request.UserFrom(ctx)
inner, _ := context.WithCancel(ctx)
_ = files.Remove(ctx, a)
«_, _ = file.Write(a)»
«all, _ := store.ListOrders()»
«os.WriteFile(a, b, 0600)»
check(¶os.WriteFile(a, b, 0600),¶)
_, _ = io.WriteString(h, a)
b, _ := cache.Load(a)
r, _ := utf8.DecodeRune(a)
if err != nil {¶_ = undo.Run()¶return err¶}
defer func() {¶_ = undo.Run()¶}()
""",
            FAILING,
        ),
    ],
    "error-as-not-found": [
        *each(
            "a.ts",
            """
try { await load(a) } «catch { throw new NotFoundError() }»
load(a).«catch»(() => notFound())
try { await load(a) } catch (e) { if (e instanceof Gone) notFound() }
try { await fs.stat(a) } catch { return res.sendStatus(404) }
""",
        ),
        *each(
            "a.py",
            """
try: load(a)¶«except Exception as e: raise Http404 from e»
try: load(a)¶except Order.DoesNotExist: raise Http404
""",
        ),
        *each(
            "a.go",
            """
b, err := load(a)¶«if err != nil { return c.NoContent(http.StatusNotFound) }»
b, err := uuid.Parse(a)¶if err != nil { return c.NoContent(http.StatusNotFound) }
""",
            FAILING,
        ),
    ],
    "unread-gathered-errors": [
        *each(
            "a.py",
            """
await «asyncio.gather(*all(), return_exceptions=True)»
task.cancel()¶  await asyncio.gather(task, return_exceptions=True)
return await asyncio.gather(*all, return_exceptions=True)
r = (¶    await asyncio.gather(*all, return_exceptions=True)¶  )
r = await asyncio.gather(a, return_exceptions=True)¶  b = «[] if isinstance(r[0], Exception) else r[0]»
r = await asyncio.gather(a, return_exceptions=True)¶  b = «[x for x in r if not isinstance(x, Exception)]»
""",
            ASYNC,
        ),
        *each(
            "a.ts",
            """
await «Promise.allSettled(all.map(send))»
await Promise.allSettled(pending)
const r = await Promise.«allSettled»(all); use(r.filter((a) => a.status === "fulfilled"))
const r = await Promise.allSettled(all); r.filter((a) => a.status === "fulfilled"); log(r[0].reason)
""",
        ),
    ],
    "unread-mutation-error": [
        *each(
            "a.tsx",
            """
«useMutation»({ mutationFn: save }); m.mutate(a)
useMutation({ mutationFn: save }); m.mutate(a); show(m.error)
useMutation({ mutationFn: save }); m.mutate(a, { onError })
useMutation({ mutationFn: save }); await m.mutateAsync(a)
""",
            "function F() { const m = %s }",
        ),
    ],
}
