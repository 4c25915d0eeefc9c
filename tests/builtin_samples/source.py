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
