"""Which messages stop new code in a project with an error tracker, and which are only notes."""

from builtin_samples.forms import GO, JAVA, KOTLIN, each

MANIFESTS = {
    "package.json": '{"dependencies": {"@sentry/node": "9"}}',
    "requirements.txt": "sentry-sdk\n",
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
throw new Error(`could not label ${failed.length} messages`)
throw new Error(`invalid order ${id}`)
throw new Error(`no ${path} for ${user.email}`)
logger.error(`failed to save ${rows.length} rows`)
Sentry.captureMessage(`cannot read ${path}`)
const key = `order:${id}`; throw new Error(`no lock on ${key}`)
load(file.id); throw new Error(`no object at ${file.key}`)
throw new Error(`no route for ${req.path}`)
for (const path of paths) { logger.error(`cannot read ${path}`) }
paths.forEach((path) => logger.error(`cannot read ${path}`))
await Promise.all(pages.map(async (page, at) => { logger.error(`no ${page.url}`) }))
async function get(url: string) { throw new Error(`could not fetch ${url}`) }
const order = orders.get(id); throw new Error(`unknown order ${id}`)
logger.error(new NotFoundError(`no ${id}`))
Sentry.captureException(new Error(`unknown event ${JSON.stringify(event)}`))
function load(id) { throw new ApiError(`no ${id}`) }
function get(req) { throw new HttpError(502, `no ${id}`) }
function get(req) { throw new Error(`no ${id}`) }
function get(req) { Sentry.captureException(new ApiError(`no ${id}`)) }
""",
    ),
    *each(
        "a.py",
        """
raise LookupError(f"order {order_id} not found")
logger.error(f"order {order_id} not found")
logger.critical(f"order {order_id} not found")
sentry_sdk.capture_message(f"order {order_id} not found")
raise OrderNotFound(f"no order {order.pk}")
logger.error(f"cannot ship {item.id}")
for at, path in enumerate(paths):¶  for _ in (1, 2):¶    logger.error(f"cannot read {path}")
def get(request):¶  raise APIInternalServerError(f"no {order_id}")
""",
    ),
    *each(
        "a.go",
        """
return fmt.Errorf("order %s not found", id)
log.Errorf("order %s not found", id)
for _, path := range paths { log.Errorf("cannot read %s", path) }
sentry.CaptureMessage(fmt.Sprintf("order %s not found", id))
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
""",
        JAVA,
    ),
    *each(
        "A.kt",
        """
throw IllegalStateException("order $id not found")
logger.error("order $id not found")
for (path in paths) { logger.error("cannot read $path") }
logger.error(e) { "order $id not found" }
Sentry.captureMessage("order $id not found")
""",
        KOTLIN,
    ),
    *each(
        "a.rs",
        'error!("order {id} not found");\nfor path in paths { error!("no {path}"); }',
        "fn f() { %s }",
    ),
]
STOPPED += [
    ("a.go", GO % 'func (c *C) get(url string) error { return fmt.Errorf("cannot get %s", url) }'),
    ("A.java", 'class A { void get(URI uri) { throw new IOException("cannot get " + uri); } }'),
    ("A.kt", 'fun get(url: String): Page { error("cannot get $url") }'),
    ("a.rs", 'fn get(url: &str) { error!("cannot get {url}"); }'),
]
NOTED = [
    *each(
        "a.ts",
        """
throw new Error(`expected 1 row, got ${rows.length}`)
throw new Error(`Unknown shape ${JSON.stringify(shape)}`)
const text = `invalid range ${token}`; throw new Error(text)
const get = async (req: Request) => { throw new ApiError(`no ${id}`) }
throw new Error(`cannot read ${path}`)
logger.error(`no value for ${key}`)
logger.error(`expected 1 row, got ${rows.length}`)
throw new Error(`no diff at ${op.path}`)
for (const path of paths) { throw new Error(`cannot read ${path}`) }
for (const path of SEARCH_PATHS) { logger.error(`cannot read ${path}`) }
for (const key of ["a", "b"]) { logger.error(`no ${key}`) }
for (const each of plugins) { logger.error(`cannot start ${each.id}`) }
function get(baseUrl) { throw new Error(`could not reach ${baseUrl}`) }
function get() { const url = feed(); throw new Error(`could not fetch ${url}`) }
const entry = SHORTCUTS.get(id); throw new Error(`unknown shortcut ${id}`)
throw new Error(`cannot start ${provider.id}`)
throw new Error(`${id} is already registered`)
throw new Error(`invalid order id ${id}`)
throw new NotFoundError(`no ${id}`)
const remove = (id) => err(new Error(`no block ${id}`))
logger.fatal(`cannot open ${path}`)
console.error(`no ${id}`)
""",
    ),
    *each(
        "a.py",
        """
raise ValueError(f"too many: {len(order_ids)}")
log(self.id)¶raise ValueError(f"no {self.key}")
if id not in SHAPES:¶  raise ValueError(f"no {id}")
raise ValueError(f"size must be even, not {size}")
async def get(self, request: web.Request):¶  raise APIError(f"no icon for {app.slug}")
""",
    ),
    *each(
        "a.go",
        """
log.Fatalf("cannot open %s: %v", path, err)
return fmt.Errorf("expected 2 parts, got %d", len(parts))
""",
        GO_BODY,
    ),
    *each("A.java", 'throw new IllegalArgumentException("invalid index " + index);', JAVA),
    *each("A.kt", 'logger.warn { "no $id" }', KOTLIN),
]


def severities(project, samples):
    """Return the code of each sample with the severities that it gets as new code."""
    files = {f"src/{number}/{path}": code for number, (path, code) in enumerate(samples)}
    project.write(MANIFESTS).commit()
    arguments = ("check", "--base", "HEAD", "--select", "variable-error-message")
    found = project.write(files).json(*arguments)["findings"]
    return {
        code: [f["severity"] for f in found if f["path"] == path] for path, code in files.items()
    }


def test_an_item_in_a_failure_stops_new_code_in_every_language(project):
    assert severities(project, STOPPED) == {code: ["error"] for _, code in STOPPED}


def test_a_message_that_seldom_floods_a_tracker_is_a_note(project):
    assert severities(project, NOTED) == {code: ["note"] for _, code in NOTED}
