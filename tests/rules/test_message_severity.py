"""Which messages stop new code in a project with an error tracker, and which are only notes."""

import pytest

from builtin_samples.forms import GO, JAVA, KOTLIN, each

MANIFESTS = {
    "package.json": '{"dependencies": {"@sentry/node": "9"}}',
    "requirements.txt": "sentry-sdk\nflask\n",
    "go.mod": "module a\nrequire github.com/getsentry/sentry-go v0.31.1\n",
    "build.gradle": 'dependencies { implementation "io.sentry:sentry:8.0.0" }\n',
    "Cargo.toml": '[package]\nname = "a"\n[dependencies]\nsentry = "0.34"\n',
}
GO_BODY = GO % "func f() error {\n%s\n}"
STOPPED = [
    *each(
        "a.ts",
        """
throw new Error(`order ${id} not found`)
logger.error(`order ${id} not found`)
Sentry.captureMessage(`order ${id} not found`)
throw new Error(`invalid order ${id}`)
throw new Error(`no ${path} for ${user.email}`)
Sentry.captureMessage(`cannot read ${path}`)
for (const path of paths) { logger.error(`cannot read ${path}`) }
paths.forEach((path) => logger.error(`cannot read ${path}`))
await Promise.all(pages.map(async (page, at) => { logger.error(`no ${page.url}`) }))
const order = orders.get(id); throw new Error(`unknown order ${id}`)
logger.error(new NotFoundError(`no ${id}`))
Sentry.captureException(new Error(`unknown event ${JSON.stringify(event)}`))
function get(req) { Sentry.captureException(new ApiError(`no ${id}`)) }
throw new Error(`user ${userId} not found`)
throw new Error(`no ${users[0].id}`)
throw new Error(`no ${email.toLowerCase()}`)
throw new Error(`${id} failed: ${body.slice(0, 400)}`)
throw new Error(`sync failed: run ${runId} not found`)
logger.error(`no ${id}`, { status: 404 })
logger.child({ job })¶  .error(`no ${id}`)
Sentry.captureMessage(`no ${id}, please check`)
Sentry.captureException(new ValidationError(`no ${id}`))
for (let path of paths) logger.error(`failed for ${path}`)
for (const key in rows) { logger.error(`failed for ${key}`) }
for (let i = 0; i < rows.length; i++) { logger.error(`failed for ${rows[i].path}`) }
while (queue.length) { const path = queue.pop(); logger.error(`failed for ${path}`) }
function validate(id) { logger.error(`no ${id}`) }
function invalidate(id) { throw new Error(`no ${id}`) }
try { throw new Error(`no ${id}`) } finally { close() }
try { throw new Error(`no ${id}`) } catch (e) { logger.error("failed", { why: e.message }) }
try { throw new Error(`no ${id}`) } catch (e) { logger.warn("failed"); throw e }
try { throw new Error(`no ${id}`) } catch (e) { next(e) }
try { throw new Error(`no ${id}`) } catch (e) { console.warn(e); next(e) }
try { later(() => { throw new Error(`no ${id}`) }) } catch { hide() }
try { reject(new Error(`no ${id}`)) } catch { hide() }
try { load() } catch { throw new Error(`no ${id}`) }
""",
    ),
    *each(
        "a.py",
        """
logger.error(f"order {order_id} not found")
logger.critical(f"order {order_id} not found")
sentry_sdk.capture_message(f"order {order_id} not found")
logger.error(f"cannot ship {item.id}")
for at, path in enumerate(paths):¶  for _ in (1, 2):¶    logger.error(f"cannot read {path}")
logger.error(ValueError(f"no order {order.id}"))
raise RuntimeError(f"no order {order.id}")
raise Exception(f"no order {order.id}")
sentry_sdk.capture_exception(OrderNotFound(f"no order {order.pk}"))
raise RuntimeError(f"no order {order.get('id', '')}")
logging.getLogger(__name__).error(f"no {order_id}")
for path in paths:¶  logger.error(f"failed for {path}")
for path in ROOT.glob("*"):¶  logger.error(f"failed for {path.name}")
for path in os.listdir(DATA_DIR):¶  logger.error(f"failed for {path}")
for name in names:¶  path = root / name¶  logger.error(f"failed for {path}")
for order in models.Order.objects.all():¶  logger.error(f"failed for {order.id}")
for attempt in attempts:¶  logger.error(f"failed for {attempt.id}")
for _ in range(3):¶  job = start()¶  logger.error(f"failed for {job.id}")
try:¶  raise RuntimeError(f"no {id}")¶except KeyError:¶  pass
try:¶  raise RuntimeError(f"no {id}")¶except Exception:¶  logger.exception("failed")
try:¶  raise RuntimeError(f"no {id}")¶except ShopError:¶  raise¶except Exception:¶  pass
try:¶  load()¶except KeyError:¶  raise RuntimeError(f"no {id}")¶except Exception:¶  pass
try:¶  load()¶except Exception:¶  pass¶else:¶  raise RuntimeError(f"no {id}")
""",
    ),
    *each(
        "a.go",
        """
panic(fmt.Errorf("order %s not found", id))
log.Error(fmt.Errorf("order %s not found", id))
log.Errorf("100%% of %T failed for %s", order, id)
log.Errorf("%[2]T failed for %[1]s", id, order)
log.Errorf("order %s not found", id)
for _, path := range paths { log.Errorf("cannot read %s", path) }
sentry.CaptureMessage(fmt.Sprintf("order %s not found", id))
sentry.CaptureException(fmt.Errorf("order %s: %w", id, err))
log.WithError(err).Errorf("order %s failed", id)
s.l.Error().Err(err).Msgf("order %s failed: %v", id, err)
zap.L().Error(fmt.Sprintf("order %s failed", id))
slog.ErrorContext(ctx, fmt.Sprintf("order %s failed", id))
panic(fmt.Sprintf("order %s failed", id))
panic(errors.New("no order " + id))
for key := range rows { log.Errorf("failed for %s", key) }
for key, row := range rows { log.Errorf("failed for %s", key) }
for i := 0; i < len(rows); i++ { log.Errorf("failed for %d", i) }
""",
        GO_BODY,
    ),
    *each(
        "A.java",
        """
throw new IllegalStateException("order " + id + " not found");
log.error("order " + id + " not found");
for (String path : paths) { log.error("cannot read " + path); }
Sentry.captureMessage("order " + id + " not found");
paths.forEach(path -> log.error("failed for " + path));
for (int i = 0; i < rows.size(); i++) { log.error("failed for " + i); }
try { throw new RuntimeException("no " + id); } catch (ParseException e) { hide(); }
try { throw new IllegalStateException("no " + id); } catch (Exception e) { log.error("failed", e); }
""",
        JAVA,
    ),
    *each(
        "A.kt",
        """
throw IllegalStateException("order $id not found")
logger.error("order $id not found")
val order = find(id) ?: error("order $id not found")
for (path in paths) { logger.error("cannot read $path") }
logger.error(e) { "order $id not found" }
Sentry.captureMessage("order $id not found")
paths.forEach { path -> logger.error("failed for $path") }
files.forEach { logger.error("failed for ${it.path}") }
try { throw IllegalStateException("no $id") } catch (e: Exception) { logger.error(e) { "failed" } }
""",
        KOTLIN,
    ),
    *each(
        "a.rs",
        'error!("order {id} not found");\nfor path in paths { error!("no {path}"); }',
        "fn f() { %s }",
    ),
]
NOTED = [
    *each(
        "a.ts",
        """
throw new Error(`expected 1 row, got ${rows.length}`)
throw new Error(`Unknown shape ${JSON.stringify(shape)}`)
const text = `invalid range ${token}`; throw new Error(text)
throw new Error(`cannot read ${path}`)
logger.error(`no value for ${key}`)
logger.error(`expected 1 row, got ${rows.length}`)
throw new Error(`no diff at ${op.path}`)
for (const path of paths) { throw new Error(`cannot read ${path}`) }
for (const path of SEARCH_PATHS) { logger.error(`cannot read ${path}`) }
for (const key of ["a", "b"]) { logger.error(`no ${key}`) }
for (const each of plugins) { logger.error(`cannot start ${each.id}`) }
const entry = SHORTCUTS.get(id); throw new Error(`unknown shortcut ${id}`)
throw new Error(`cannot start ${provider.id}`)
throw new Error(`${id} is already registered`)
throw new Error(`invalid order id ${id}`)
throw new NotFoundError(`no ${id}`)
const remove = (id) => err(new Error(`no block ${id}`))
logger.fatal(`cannot open ${path}`)
console.error(`no ${id}`)
throw new Error(`could not label ${failed.length} messages`)
logger.error(`failed to save ${rows.length} rows`)
const key = `order:${id}`; throw new Error(`no lock on ${key}`)
load(file.id); throw new Error(`no object at ${file.key}`)
throw new Error(`no route for ${req.path}`)
async function get(url: string) { throw new Error(`could not fetch ${url}`) }
function load(id) { throw new ApiError(`no ${id}`) }
function get(req) { throw new HttpError(502, `no ${id}`) }
throw new Error(`${rows.length - failed} of ${rows.length} saved`)
for (const [key, each] of Object.entries(LIMITS)) { logger.error(`no ${key}`) }
const path = find(); for (const each of rows) { logger.error(`cannot read ${path}`) }
for (let i = 0; i < 3; i++) { logger.error(`try ${i} failed`) }
const validateTree = (node) => { throw new Error(`${node.id} has no parent`) }
class Gone extends NotFoundError { constructor(id) { super(`no ${id}`) } }
try { if (!row) throw new Error(`no ${id}`) } catch { hide() }
try { throw new Error(`no ${id}`) } catch (e: unknown) { show(e instanceof Error ? e.message : String(e)) }
""",
    ),
    *each(
        "a.py",
        """
raise RuntimeError(f"too many: {len(order_ids)}")
log(self.id)¶raise RuntimeError(f"no {self.key}")
if id not in SHAPES:¶  raise RuntimeError(f"no {id}")
raise RuntimeError(f"size must be even, not {size}")
raise LookupError(f"order {order_id} not found")
raise ValueError(f"order {order_id} not found")
raise OrderNotFound(f"no order {order.pk}")
for i in range(max_retries):¶  logger.error(f"try {i} failed")
def validate_order(order):¶  raise RuntimeError(f"{order.id} has no lines")
try:¶  raise RuntimeError(f"no {id}")¶except (KeyError, RuntimeError) as e:¶  logger.warning("skipped: %s", e)
try:¶  raise RuntimeError(f"no {id}")¶except KeyError:¶  pass¶except Exception as e:¶  show(str(e))
class Gone(ShopError):¶  def __init__(self, id):¶    super().__init__(f"no order {id}")
""",
    ),
    *each(
        "a.go",
        """
log.Fatalf("cannot open %s: %v", path, err)
return fmt.Errorf("order %s not found", id)
return errors.New("no order " + id)
return fmt.Errorf("expected 2 parts, got %d", len(parts))
""",
        GO_BODY,
    ),
    *each("A.java", 'throw new IllegalArgumentException("invalid index " + index);', JAVA),
    *each("A.java", 'throw new IllegalArgumentException("no user " + userId);', JAVA),
    *each("A.kt", 'throw GoneException("no order $id")', KOTLIN),
    *each("A.kt", 'logger.warn { "no $id" }', KOTLIN),
    *each(
        "A.java",
        'try { throw new IllegalStateException("no " + id); }'
        ' catch (RuntimeException e) { log.warn("skipped", e); }',
        JAVA,
    ),
    *each(
        "A.kt", 'try { throw RuntimeException("no $id") } catch (e: Exception) { hide() }', KOTLIN
    ),
    ("a.go", GO % 'func (p *P) validate() error { return fmt.Errorf("%s is empty", p.ID) }'),
]


def severities(project, samples, manifests=MANIFESTS):
    """Return the code of each sample with the severities that it gets as new code."""
    files = {f"src/{number}/{path}": code for number, (path, code) in enumerate(samples)}
    project.write(manifests).commit()
    arguments = ("check", "--base", "HEAD", "--select", "variable-error-message")
    found = project.write(files).json(*arguments)["findings"]
    return {
        code: [f["severity"] for f in found if f["path"] == path] for path, code in files.items()
    }


def test_an_item_in_a_failure_stops_new_code_in_every_language(project):
    assert severities(project, STOPPED) == {code: ["error"] for _, code in STOPPED}


def test_a_message_that_seldom_floods_a_tracker_is_a_note(project):
    assert severities(project, NOTED) == {code: ["note"] for _, code in NOTED}


def test_the_gradle_plugin_that_installs_a_tracker_names_it(project):
    build = 'plugins { id("io.sentry.jvm.gradle") version "5.0.0" }\ndependencies { }\n'
    code = KOTLIN % 'logger.error("no order $id")'
    assert severities(project, [("A.kt", code)], {"build.gradle.kts": build}) == {code: ["error"]}


def test_a_project_can_name_its_own_errors_that_reach_the_tracker(project):
    settings = '[lessons.variable-error-message.options]\ngeneric-errors = ["Job*Error"]\n'
    project.write({"guardlint.toml": settings})
    listed, other = "throw new JobLostError(`no ${id}`)", "throw new GoneError(`no ${id}`)"
    found = severities(project, [("a.ts", listed), ("a.ts", other)])
    assert found == {listed: ["error"], other: ["note"]}


@pytest.mark.parametrize(("beside", "severity"), [("", "error"), ("FastAPI\n", "note")])
def test_a_value_error_stops_new_code_unless_a_framework_would_answer_with_it(
    project, beside, severity
):
    code = 'raise ValueError(f"order {order_id} not found")'
    found = severities(project, [("a.py", code)], {"requirements.txt": f"sentry-sdk\n{beside}"})
    assert found == {code: [severity]}
