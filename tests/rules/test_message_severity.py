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
throw new Error(`expected ${count} rows in ${path}`)
logger.error(`expected 1 row, got ${rows.length}`)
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
def get(request):¶  raise APIInternalServerError(f"no {order_id}")
""",
    ),
    *each(
        "a.go",
        """
return fmt.Errorf("order %s not found", id)
log.Errorf("order %s not found", id)
sentry.CaptureMessage(fmt.Sprintf("order %s not found", id))
""",
        GO_BODY,
    ),
    *each(
        "A.java",
        """
throw new IllegalStateException("order " + id + " not found");
log.error("order " + id + " not found");
Sentry.captureMessage("order " + id + " not found");
""",
        JAVA,
    ),
    *each(
        "A.kt",
        """
throw IllegalStateException("order $id not found")
logger.error("order $id not found")
logger.error(e) { "order $id not found" }
Sentry.captureMessage("order $id not found")
""",
        KOTLIN,
    ),
    *each(
        "a.rs", 'error!("order {id} not found");\nerror!("invalid size {size}");', "fn f() { %s }"
    ),
]
NOTED = [
    *each(
        "a.ts",
        """
throw new Error(`expected 1 row, got ${rows.length}`)
throw new Error(`Unknown shape ${JSON.stringify(shape)}`)
const text = `invalid range ${token}`; throw new Error(text)
const get = async (req: Request) => { throw new ApiError(`no ${id}`) }
logger.fatal(`cannot open ${path}`)
console.error(`no ${id}`)
""",
    ),
    *each(
        "a.py",
        """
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
