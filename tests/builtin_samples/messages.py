"""Samples of `variable-error-message`."""

from builtin_samples.forms import GO, JAVA, KOTLIN, each

MESSAGES = [
    *each("scripts/release.js", "throw new Error(`no ${path}`)"),
    *each("shop/migrations/0002_fill.py", 'raise ValueError(f"no {order.id}")'),
    *each("shop/management/commands/fill.py", 'raise ValueError(f"no {order.id}")'),
    *each("ui/Order.stories.tsx", "throw new Error(`no ${id}`)"),
    *each("ui/order-mock-data.ts", "throw new Error(`no ${id}`)"),
    *each("shop/fixtures/orders.py", 'raise ValueError(f"no {order.id}")'),
    *each("shop/test-support.ts", "throw new Error(`no ${id}`)"),
    *each("shop/test-utils/store.ts", "throw new Error(`no ${id}`)"),
    *each("shop/testing/store.ts", "throw new Error(`no ${id}`)"),
    *each("packages/cli-v3/build.ts", "throw new Error(`no ${id}`)"),
    *each("packages/shop-cli/build.ts", "throw new Error(`no ${id}`)"),
    *each("packages/shop_admin/build.ts", "throw new Error(«`no ${id}`»)"),
    *each("packages/client/latest-utils.ts", "throw new Error(«`no ${id}`»)"),
    *each("shop/hammock.ts", "throw new Error(«`no ${id}`»)"),
    *each("static/jquery.min.js", "throw new Error(`no ${id}`)"),
    *each(
        "a.ts",
        """
const m = `no ${id}`; throw new Error(«m»)
let m = "no"; if (id) { m += ` ${id}` }; m += id + "!"; throw new Error(«m»)
let m = `no ${id}`; if (a) m += "!"; throw new Error(«m»)
reject(new HttpError(502, «`no ${id}`»))
throw new TRPCError({ code: "GONE", message: «`no ${id}`» })
throw new NotFound(«"no " + id»)
throw Error(«`no ${id}`»)
class A extends Error { constructor(id) { super(«`no ${id}`») } }
const size = 5; throw new Error(`over ${size}`)
throw new Error("over " + LIMIT + " rows")
throw new Error(message)
throw new TypeError(`not text but ${typeof id}`)
throw new TypeError(«`${id} is ${typeof id}`»)
throw new Error(a ? "one" : "two")
throw new AppError("no", `${id}`)
const url = new URL(`/a/${id}`)
throw new HttpError(404, `no ${id}`)
throw new TRPCError({ code: "NOT_FOUND", message: `no ${id}` })
throw new ValidationError(`no ${id}`)
throw new Error(`unknown ${order.status} of ${modelId}`)
throw new Error(`no id in the path: ${error.message}`)
throw new Error(«`é ${rows.length} left`»)
throw new Error(«`no ${ids.join(", ")}`»)
class A extends B { constructor(id) { super(`no ${id}`) } }
logger.error(«`no ${order.id}`», error)
getLog().error({ error }, «`no ${id}`»)
logger.error(«`no order: ${JSON.stringify(event)}`»)
logger.error(«`no ${id}. Try again.`»)
throw new Error(`no ${path}. Run "shop init" first.`)
throw new Error(`the run is ${rows[0].status}`)
logger.error("no order", { id })
logger.info(`no ${id}`)
dialog.error(`no ${id}`)
throw new Error(`failed ${userId ? "with" : "without"} a user`)
throw new Error(`the user is ${load(userId).status}`)
class A extends BadRequestException { constructor(id) { super(`no ${id}`) } }
Sentry.captureMessage(«"no " + id»)
throw new SafeError(`no ${id}`)
throw new StoreError(cause, row["id"])
throw new StoreError(cause, «"no " + row["id"]»)
throw new Error(`failed: ${issues.map((i) => i.message).join()}`)
throw new Error(«`failed: ${orders.map((i) => i.id).join()}`»)
throw new Error(`cannot reach ${config.apiUrl}`)
throw new Error(«`cannot reach ${config.userId}`»)
const url = process.env.SHOP_URL; throw new Error(`cannot reach ${url}`)
const url = BASE_URL + order.id; throw new Error(«`cannot reach ${url}`»)
const url = BASE_URL + name; throw new Error(«`cannot reach ${url}`»)
const url = FEEDS[name]; throw new Error(«`cannot reach ${url}`»)
throw new Error(«`expected 1 row, got ${rows.length}`»)
Sentry.captureException(new Error(«`no ${id}`»))
""",
    ),
    *each(
        "a.py",
        """
if key:¶    m = f"no {key}"¶    raise E(«m»)¶  m = "no"¶  raise E(m)
raise HTTPException(status_code=500, detail=«f"no {key}"»)
raise E(«"no %(a)s" % {"a": key}») from None
raise E(«"no " + str(key)»)
raise E(«"no {key}".format(key=key)»)
future.set_exception(ValueError(«f"no {key}"»))
raise E("over %d and %d" % (1, LIMIT))
raise E("over {}".format(3))
raise E(key % 2)
m = "no"¶  m += f" {key}"¶  log(m)¶  if key:¶    raise E(«m») from None
raise TypeError("not text but %s" % type(key).__name__)
raise TypeError(«f"{key} is no {self.__class__.__name__}"»)
from click import UsageError¶  raise UsageError(f"no {key}")
raise E("no %s", key)
logger.error(«f"no {row['id']}"»)
logger.exception(«"no {}".format(key)»)
logger.error("no %s", key)
logger.error("no order", extra={"key": f"a{key}"})
raise HTTPException(status_code=404, detail=f"no {key}")
raise E("no {key}")
raise E(f"cannot read {self.path}")
raise E(«f"no {key} in {self.path}"»)
raise E(«f"no {self.id}"»)
raise SystemExit(f"no {key}")
raise ShopError(Code.ORDER_NOT_FOUND, f"no {key}")
raise falcon.HTTPBadRequest(f"no {key}")
raise web.HTTPNotFound(f"no {key}")
path = settings.MODEL_PATH¶  raise E(f"no {path}")
path = settings.UPLOAD_DIR / key¶  raise E(«f"no {path}"»)
error = ValueError(«f"no {key}"»)¶  error.code = 1¶  raise error
""",
        "def f(key):\n  %s",
    ),
    *each(
        "a.go",
        """
return fmt.Errorf(«"no order %s"», order.ID)
return fmt.Errorf("load %s: %w", path, err)
return fmt.Errorf("unknown state %q", state)
log.Errorf("cannot use a %T", id)
panic(fmt.Sprintf("cannot use a %T in %s", id, state))
return fmt.Errorf("load %s: %v", path, err)
return fmt.Errorf("status %d for %s", resp.StatusCode, url)
log.Errorf("no %d, skipping: %v", id, err)
return errors.New(«"no " + id»)
log.Errorf(«"no %d: %v"», id, err)
slog.Error(«fmt.Sprintf("no %d", id)»)
slog.Error("no order", "id", id)
sentry.CaptureMessage(«fmt.Sprintf("no %d", id)»)
""",
        GO % "func f() error {\n%s\n}",
    ),
    *each(
        "A.java",
        """
throw new IllegalStateException(«"no " + order.getId()»);
LOG.error(«String.format("no %s", id)», e);
LOG.error("no {}", id, e);
Log.e(TAG, «"no " + id»);
""",
        JAVA,
    ),
    *each(
        "A.kt",
        """
error(«"no ${order.id}"»)
logger.error(«"no $id"», e)
Timber.e(e, «"no $id"»)
throw Gone("no id, $state")
logger.error { «"no $id"» }
logger.error{ «"no " + order.id» }
logger.error(e) { «"no ${order.id}"» }
log.error(wrap(e)) {¶  val state = order.state¶  «"no $id in $state"»¶}
val text = "no $id"¶logger.error { «text» }
logger.error {¶  val text = describe("a", id)¶  "no order"¶}
logger.error { "no order in $state" }
logger.info { "no $id" }
result.error { "no $id" }
if (failed(Error("no order"))) { show("no $id") }
""",
        KOTLIN,
    ),
]
