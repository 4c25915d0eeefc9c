"""Handlers that a comment waives, each with the reason that a reviewer is shown."""

WAIVED = [
    ("a.ts", "try { f() } catch { /* % */ }", "the next poll sends it again"),
    ("a.ts", "try { f() } catch { /* % */ }", "not supported"),
    ("a.ts", "try { f() } catch { /* % */ }", "Expected - database not mocked"),
    ("a.ts", "try { install() } catch { /* % */ }", "install() does not throw."),
    ("a.ts", "// %\nf().catch(() => {})", "Nobody awaits it now, so take its rejection."),
    ("a.ts", "// %\nf().catch(() => {})", "A failure here must not undo the payment."),
    ("a.ts", "try { f() } catch { /* % */ }", "旧版本没有这个接口"),
    ("a.ts", "try { f() } catch {\n// %\n}", "Sparklines are non-critical; ignore any failure."),
    ("a.ts", "f().catch(() => []) // %", "the sidebar works without tips"),
    ("a.ts", "// %\nf().catch(() => {})", "Best effort: the badge is redrawn on focus."),
    ("a.ts", "try {\n  f()\n  // %\n} catch {}", "a folder with no remote is routine"),
    ("a.ts", "try {\n  f() // %\n} catch {}", "a folder with no remote is routine"),
    ("a.ts", "f()\n  // %\n  .catch(() => {})", "the badge is redrawn on focus"),
    (
        "a.ts",
        "/** Ping. % */\nfunction f() { return g().catch(() => null) }",
        "Returns null if the host cannot be reached.",
    ),
    (
        "a.py",
        "import contextlib\nwith contextlib.suppress(Exception):  # %\n  f()",
        "old kernels lack it",
    ),
    ("a.py", "try: f()\nexcept Exception:  # %\n  pass", "old kernels lack this call"),
    ("a.py", "try: f()\nexcept Exception:\n  pass  # %", "old kernels lack this call"),
    ("a.py", "try:\n  f()\n# %\nexcept Exception:\n  pass", "old kernels lack this call"),
    ("a.py", "try: f()\nexcept Exception:  # %\n  pass", "noqa: S110 - old kernels lack this"),
    (
        "a.py",
        'def f():\n  """%"""\n  try: return g()\n  except Exception: return None',
        "Return None if the probe fails.",
    ),
    (
        "a.go",
        "package a\nfunc f() error { if err != nil {\n// %\nreturn nil }\nreturn g() }",
        "A deleted file has no size.",
    ),
    (
        "a.go",
        "package a\nfunc f() { for range a { if err := g(); err != nil {\ncontinue // %\n} } }",
        "the process has just exited",
    ),
    ("a.go", "package a\nfunc f() {\n_ = cmd.Run() // %\n}", "the next patrol repeats it"),
    ("A.kt", "val a = try { g() } catch (e: Exception) { null } // %", "old phones lack a sensor"),
]
