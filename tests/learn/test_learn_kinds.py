"""Each kind of fix gives a rule that finds its siblings and spares the fixed form."""

import pytest

from incidents import fixed, flagged, learn

FIXES = {
    "an added keyword": (
        "a.py",
        "import requests as r\nr.get(url)\n",
        "import requests as r\nr.get(url, timeout=5)\n",
        "from requests import get\nget(a, headers=h)\nget(a, timeout=1)\ncache.get(a)\n",
        [2],
    ),
    "another method and an added argument": (
        "a.py",
        "import datetime\nx = datetime.datetime.utcnow()\n",
        "import datetime\nx = datetime.datetime.now(datetime.timezone.utc)\n",
        "import datetime\n" + "f(datetime.datetime.today())\n" * 6,
        [],
    ),
    "an added option": (
        "a.js",
        "fetchJson(url, { method: 'GET' })\n",
        "fetchJson(url, { method: 'GET', signal: s })\n",
        "fetchJson(a, { body })\nfetchJson(a, { signal: t, body })\n",
        [1],
    ),
    "an await": (
        "a.js",
        "async function f(a) { await put([hashPassword(a)]) }\n",
        "async function f(a) { await put([await hashPassword(a)]) }\n",
        "async function g(b) {\n  await hashPassword(b)\n  hashPassword(b)\n  return hashPassword(b)\n}\n",
        [3],
    ),
    "a lock": (
        "a.py",
        "def f(self, k):\n    self.cache.pop(k)\n",
        "def f(self, k):\n    with self.lock:\n        self.cache.pop(k)\n",
        "def g(self):\n    self.cache.pop(1)\n    with self.lock:\n        self.cache.pop(2)\n",
        [2],
    ),
    "a step before": (
        "a.py",
        "def f(user):\n    delete_account(user)\n",
        "def f(user):\n    require_admin(user)\n    delete_account(user)\n",
        "def g(u):\n    delete_account(u)\ndef h(u):\n    require_admin(u)\n    delete_account(u)\n",
        [2],
    ),
    "a step after": (
        "a.go",
        'package a\nimport "os"\nfunc f() {\n\tin, _ := os.Open("a")\n\tuse(in)\n}\n',
        'package a\nimport "os"\nfunc f() {\n\tin, _ := os.Open("a")\n\tdefer in.Close()\n\tuse(in)\n}\n',
        'package a\nimport "os"\nfunc g() {\n\tx, _ := os.Open("b")\n}\n'
        'func h() {\n\ty, _ := os.Open("b")\n\ty.Close()\n}\n',
        [4],
    ),
    "a step with a callback": (
        "a.js",
        "function f(p) {\n  const s = createReadStream(p)\n}\n",
        "function f(p) {\n  const s = createReadStream(p)\n  s.on('error', (e) => log(e))\n}\n",
        "function g() { const a = createReadStream(1) }\n"
        "function h() { const a = createReadStream(1); a.on('error', stop) }\n",
        [1],
    ),
    "a decorator": (
        "a.py",
        '@app.route("/a")\ndef a():\n    return 1\n',
        '@app.route("/a")\n@login_required\ndef a():\n    return 1\n',
        '@app.route("/b")\ndef b(x): pass\n@login_required\n@app.route("/c")\ndef c(): pass\ndef d(): pass\n',
        [1],
    ),
    "a function that others reach through its package": (
        "a.go",
        "package a\nfunc f() { ListenTCP(0) }\n",
        "package a\nfunc f() { ListenTCP(0, false) }\n",
        'package b\nimport "x/a"\nfunc g() { a.ListenTCP(1) }\nfunc h() { a.ListenTCP(1, true) }\n',
        [3],
    ),
    "an operator": ("a.js", "if (a == b) go()\n", "if (a === b) go()\n", "x == 1\nx === 1\n", [1]),
    "a default": (
        "a.py",
        "def f(a, items=[]): pass\n",
        "def f(a, items=None): pass\n",
        "def g(seen=[], b=1): pass\ndef h(seen=()): pass\n",
        [1],
    ),
    "a removed call": ("a.js", "console.log(a)\ngo(a)\n", "go(a)\n", "go()\nconsole.log()\n", [2]),
    "an attribute": (
        "a.tsx",
        "const A = <img src={u} />\n",
        'const A = <img src={u} alt="" />\n',
        'const B = <img src="b" />\nconst C = <img alt="c" src="c" />\n',
        [1],
    ),
    "an argument in Java": (
        "A.java",
        "class A { String f(String s) { return s.toLowerCase(); } }\n",
        "class A { String f(String s) { return s.toLowerCase(Locale.ROOT); } }\n",
        "class B { String g() { return name().toLowerCase(); } }\n",
        [1],
    ),
    "a flag of a command": (
        "a.sh",
        'curl -s "$URL" -o out\n',
        'curl -s --fail "$URL" -o out\n',
        'curl --fail "$A"\ncurl "$B"\n',
        [2],
    ),
    "a wrapper in a template": (
        "a.ts",
        "function f(u) { fetch(`/a/${u.name}`) }\n",
        "function f(u) { fetch(`/a/${encode(u.name)}`) }\n",
        "fetch(`/b?q=${q}`)\nfetch(`/b?q=${encode(q)}`)\nlog(u.name)\n",
        [1],
    ),
    "a wrapper around the one argument": (
        "a.js",
        "function f(res, name) { res.send(name) }\n",
        "function f(res, name) { res.send(escapeHtml(name)) }\n",
        "res.send(title)\nres.send(escapeHtml(title))\nres.send('ok')\n",
        [1],
    ),
    "a comparison with a string": (
        "A.java",
        'class A { boolean f(String s) { return s == "a"; } }\n',
        'class A { boolean f(String s) { return "a".equals(s); } }\n',
        'class B { boolean a = t == "b";\nboolean b = n == 1;\nboolean c = t == null; }\n',
        [1],
    ),
    "a comparison with a library's value": (
        "a.go",
        'package a\nimport "io"\nfunc f(e error) bool { return e == io.EOF }\n',
        'package a\nimport "io"\nfunc f(e error) bool { return errors.Is(e, io.EOF) }\n',
        'package a\nimport "io"\nvar a = err == io.EOF\nvar b = err == nil\n',
        [3],
    ),
    "a fallback": (
        "a.ts",
        "f(o.n || 3)\n",
        "f(o.n ?? 3)\n",
        "g(a || 0)\n" + "g(a || b)\n" * 100,
        [1],
    ),
    "an optional chain": (
        "a.js",
        "function f(u) { return u.profile.name }\n",
        "function f(u) { return u.profile?.name }\n",
        "f(a.profile.name)\nf(a.profile?.name)\nf(a.name)\n",
        [1],
    ),
    "an assertion": (
        "a.kt",
        "val n = user!!.name\n",
        "val n = user?.name\n",
        "val a = b!!.size\nval c = d.name\n",
        [1],
    ),
    "an asynchronous callback": (
        "a.js",
        "items.forEach(async (x) => {\n  await save(x)\n})\n",
        "for (const x of items) {\n  await save(x)\n}\n",
        "rows.forEach(async (r) => { await put(r) })\nrows.forEach((r) => { put(r) })\n",
        [1],
    ),
    "a dropped result": (
        "a.go",
        "package a\nfunc f() {\n\tsaveAll(b)\n}\n",
        "package a\nfunc f() {\n\tif err := saveAll(b); err != nil {\n\t\tpanic(err)\n\t}\n}\n",
        "package a\nfunc g() error {\n\tsaveAll(x)\n\terr := saveAll(y)\n\treturn saveAll(z)\n}\n",
        [3],
    ),
    "a dropped result in Python": (
        "a.py",
        "def f(u):\n    u.casefold()\n",
        "def f(u):\n    u = u.casefold()\n",
        "def g(s):\n    s.casefold()\n    use(s.casefold())\n    return s.casefold()\n",
        [2],
    ),
    "a handled promise": (
        "a.js",
        "sendMail(u)\n",
        "sendMail(u).catch(report)\n",
        "sendMail(a)\nsendMail(a).catch((e) => log(e))\nawait sendMail(a)\n",
        [1],
    ),
    "a method for strings": (
        "a.js",
        'const f = (s) => s.replace("-", "_")\n',
        'const f = (s) => s.replaceAll("-", "_")\n',
        'a.replace("/", b)\na.replace(/x/g, "")\nlocation.replace(url)\n',
        [1],
    ),
    "an attribute that another calls for": (
        "a.tsx",
        'const A = <a target="_blank" href={u}>x</a>\n',
        'const A = <a target="_blank" href={u} rel="noopener">x</a>\n',
        'f(<a href="b" target="_blank" />)\nf(<a href="c" />)\nf(<a target="_blank" rel="x" />)\n',
        [1],
    ),
    "an attribute beside a class": (
        "a.tsx",
        'const A = <button className="wide" />\n',
        'const A = <button className="wide" type="button" />\n',
        'f(<button />)\nf(<button type="submit" />)\n',
        [1],
    ),
    "a test for None": (
        "a.py",
        "def f(d):\n    u = d.get(1)\n    return u.name\n",
        "def f(d):\n    u = d.get(1)\n    if u is None:\n        return 0\n    return u.name\n",
        "def g(m):\n    v = m.get(1)\n    return v.id\n"
        "def h(m):\n    v = m.get(1)\n    if not v:\n        raise E\n    return v.id\n"
        "def i(m):\n    v = m.get(1)\n    return v, m.get(2)\n",
        [2],
    ),
    "a test for null around the use": (
        "a.ts",
        "function f(m) {\n  const u = m.get(k)\n  use(u.name)\n}\n",
        "function f(m) {\n  const u = m.get(k)\n  if (u) {\n    use(u.name)\n  }\n}\n",
        "function g(a) { let v = a.get(1); return v.id }\napp.get('/', g)\n"
        "function h(a) { let v = a.get(1); return v?.id }\n",
        [1],
    ),
    "a test for undefined before another condition": (
        "a.js",
        "function f(m) {\n  const u = m.listUsers()\n  if (!u.length) go()\n}\n",
        "function f(m) {\n  const u = m.listUsers()\n  if (u === undefined) return\n"
        "  if (!u.length) go()\n}\n",
        "function g(a) { let v = a.listUsers(); if (v.length) go() }\n"
        "function h(a) { let v = a.listUsers(); if (!v) return; go(v.length) }\n",
        [1],
    ),
    "a step under a condition": (
        "a.py",
        "def drop_key(key):\n    return key.name\n",
        "def drop_key(key):\n    if not key.name:\n        fill_name(key)\n    return key.name\n",
        "def drop_key(k): return k.name\ndef add_key(k): return k.name\n",
        [1],
    ),
    "a test for null in Java": (
        "A.java",
        "class A { void f(Map m) {\n  U u = m.get(k);\n  u.run();\n} }\n",
        "class A { void f(Map m) {\n  U u = m.get(k);\n  if (u == null) return;\n  u.run();\n} }\n",
        "class B { void g(Map a) { R v = a.get(1); v.id(); }\n"
        "void h(Map a) { R v = a.get(1); if (v != null) v.id(); } }\n",
        [1],
    ),
    "a test for null in Kotlin": (
        "a.kt",
        "fun f(m: M) {\n  val u = m.get(k)\n  u.run()\n}\n",
        "fun f(m: M) {\n  val u = m.get(k)\n  if (u == null) return\n  u.run()\n}\n",
        "fun g(a: M) { val v = a.get(1); v.id() }\nfun h(a: M) { val v = a.get(1); v?.id() }\n",
        [1],
    ),
    "a test for nil": (
        "a.go",
        "package a\nfunc f() {\n\tu, err := loadUser(k)\n\tuse(u)\n}\n",
        "package a\nfunc f() {\n\tu, err := loadUser(k)\n\tif err != nil {\n\t\treturn\n\t}\n\tuse(u)\n}\n",
        "package a\nfunc g() { v, e := loadUser(1); use(v) }\n"
        "func h() { v, e := loadUser(1); if e == nil { use(v) } }\n",
        [2],
    ),
    "an optional chain after a call": (
        "a.js",
        "const f = (m) => m.get(k).name\n",
        "const f = (m) => m.get(k)?.name\n",
        "a.get(1).id\na.get(1)?.id\na.name\n",
        [1],
    ),
    "a condition made exact": (
        "a.js",
        "if (job.timeoutId) { stop() }\n",
        "if (job.timeoutId !== undefined) { stop() }\n",
        "if (a.timeoutId) { go() }\nclear(a.timeoutId)\n",
        [1],
    ),
    "a link taken out of a chain": (
        "a.ts",
        "import { z } from 'zod'\nf(z.string().uuid())\n",
        "import { z } from 'zod'\nf(z.uuid())\n",
        "import { z } from 'zod'\nz.string().uuid()\nz.string().min(1)\n",
        [2],
    ),
    "a keyword taken off a call": (
        "a.go",
        "package a\nfunc f(r R) {\n\tdefer r.Body.Close()\n}\n",
        "package a\nfunc f(r R) {\n\tr.Body.Close()\n}\n",
        "package a\nfunc g() { defer x.Body.Close() }\nfunc h() { defer mu.Unlock() }\n",
        [2],
    ),
    "a cleanup far from its object": (
        "a.py",
        "def f():\n    s = open_store()\n    a()\n    b()\n    c()\n    d()\n",
        "def f():\n    s = open_store()\n    a()\n    b()\n    c()\n    d()\n    s.close()\n",
        "def g():\n    x = open_store()\ndef h():\n    x = open_store()\n    x.close()\n",
        [2],
    ),
    "an attribute of a component": (
        "a.tsx",
        'import { Tip } from "ui"\nf(<Tip side="top" />)\n',
        'import { Tip } from "ui"\nf(<Tip side="top" portal={false} />)\n',
        'import { Tip } from "ui"\nf(<Tip side="top" />)\nf(<Tip />)\n',
        [2, 3],
    ),
    "a wrapper around what a member is set to": (
        "a.js",
        "function f(box, html) { box.innerHTML = html }\n",
        "function f(box, html) { box.innerHTML = escape(html) }\n",
        "a.innerHTML = text\na.innerHTML = escape(text)\na.title = html\na.innerHTML = ''\n",
        [1],
    ),
    "a base class": (
        "a.py",
        "class A(object):\n    pass\n",
        "class A:\n    pass\n",
        "class B(object):\n    x = 1\nclass C(B):\n    pass\n",
        [1],
    ),
    "both sides of a comparison": (
        "a.go",
        "package a\nfunc f(s string) bool { return len(s) != 0 }\n",
        'package a\nfunc f(s string) bool { return s != "" }\n',
        "package a\nvar a = len(x) != 0\nvar b = len(x)\n",
        [2],
    ),
    "a subscript": (
        "a.py",
        'import os\nf(os.environ["A"])\n',
        'import os\nf(os.environ.get("A"))\n',
        'import os\nb = os.environ["B"]\nc = d["B"]\n',
        [2],
    ),
    "a keyword": ("a.js", "var n = 0\n", "let n = 0\n", "var a = f()\nlet b = 1\n", [1]),
    "an exit in the shell": ("a.sh", "cd a\n", "cd a || exit 1\n", "cd b\ncd c || die\n", [1]),
    "a word of SQL": (
        "a.sql",
        "CREATE INDEX i ON users (email);\n",
        "CREATE INDEX CONCURRENTLY i ON users (email);\n",
        "create index j on t (a, b);\ncreate index concurrently k on t (a);\n",
        [1],
    ),
    "a clause of SQL": (
        "a.sql",
        "DELETE FROM a;\n",
        "DELETE FROM a WHERE id = 1;\n",
        "delete from b;\ndelete from b where old;\n",
        [1],
    ),
    "a setting in YAML": (
        "a.yaml",
        "security:\n  privileged: true\n",
        "security:\n  privileged: false\n",
        "- privileged: false\n- {privileged: true}\n",
        [2],
    ),
}


@pytest.mark.parametrize("kind", FIXES)
def test_each_kind_of_fix_finds_its_siblings_and_spares_the_fixed_form(project, kind):
    path, before, after, other, expected = FIXES[kind]
    fixed(project, path, before, after, {f"more/{path}": other})
    assert learn(project, "--from-commit", "HEAD")["written"]
    assert flagged(project) == [f"more/{path}:{line}" for line in expected]
