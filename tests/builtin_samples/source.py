"""Samples of the other lessons on source code."""

from builtin_samples.forms import GO, each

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
