"""Samples of the lessons on failures that arrive as a value, which nothing reads."""

from builtin_samples.forms import GO, JAVA, KOTLIN, each

SAVING = GO % "func save() error {\n%s\nreturn nil\n}"

UNREAD = {
    "unchecked-status": [
        *each(
            "a.ts",
            """
const r = await «fetch»(u); return r.json()
return (await «fetch»(u)).json()
«fetch»(u).then((r) => r.json()).then((body) => show(body.items))
fetch(u).then((r) => r.json()).then((body) => { if (body.success) show(body) })
const r = await fetch(u); if (!r.ok) fail(); return r.json()
const r = await fetch(u); const body = await r.json(); if (r.status > 299) fail(body)
const r = await fetch(u); const body = await r.json(); if (body.error) fail(body)
const r = await fetch(u); requireOk(r); return r.json()
const r = await api.fetch(u); return r.json()
""",
            "async function f() {\n%s\n}",
        ),
        *each(
            "a.py",
            """
return requests.«get»(u).json()
r = httpx.«post»(u); return r.json()
r = requests.get(u); r.raise_for_status(); return r.json()
r = requests.get(u)¶  if r.status_code == 200: return r.json()
r = requests.get(u)¶  if r: return r.json()
return session.get(u).json()
""",
            "import httpx, requests\ndef f():\n  %s",
        ),
    ],
    "unread-query-error": each(
        "a.ts",
        """
const { data = [] } = «useQuery»({ queryFn })
const { data: rows, isLoading } = «useSWR»<Row[]>("/rows")
const { data, isError } = useQuery({ queryFn })
const { data, ...rest } = useQuery({ queryFn })
const { data } = useQuery({ queryFn, throwOnError: true })
const { data } = useSuspenseQuery({ queryFn })
const query = useQuery({ queryFn })
""",
    ),
    "unread-loop-error": each(
        "a.go",
        """
for rows.«Next»() { rows.Scan(&a) }
for rows.Next() { rows.Scan(&a) }¶if err := rows.Err(); err != nil { return err }
for rows.«Next»() { rows.Scan(&a) }¶if err := otherRows.Err(); err != nil { return err }
for items.Next() { use(items) }
lines := bufio.NewScanner(file)¶for lines.«Scan»() { use(lines) }
lines := bufio.NewScanner(strings.NewReader(a))¶for lines.Scan() { use(lines) }
""",
        SAVING,
    ),
    "unchecked-close": each(
        "a.go",
        """
f, err := os.Create(p)¶«defer f.Close()»¶_, err = io.Copy(f, r)
f, err := os.OpenFile(p, os.O_APPEND|os.O_WRONLY, 0o600)¶«defer f.Close()»¶f.WriteString(a)
f, err := os.Create(p)¶defer f.Close()¶f.Write(a)¶if err := f.Close(); err != nil { return err }
f, err := os.Create(p)¶defer f.Close()¶f.Write(a)¶return f.Sync()
f, err := os.OpenFile(p, os.O_RDWR, 0o600)¶defer f.Close()¶lock(f)
f, err := os.Open(p)¶defer f.Close()¶io.Copy(w, f)
""",
        SAVING,
    ),
    "path-from-failed-lookup": each(
        "a.go",
        """
«home, _ := os.UserHomeDir()»¶use(home + "/.a")
«dir, _ := os.UserCacheDir()»¶use(filepath.Join(dir, "a"))
home, _ := os.UserHomeDir()¶if home != "" { use(filepath.Join(home, "a")) }
home, _ := os.UserHomeDir()¶show(home)
""",
        SAVING,
    ),
    "swallowed-stream-error": [
        *each(
            "A.java",
            """
return find().«onErrorResume»(e -> Mono.empty());
return find().«onErrorResume»(Exception.class, e -> Mono.just(List.of()));
return find().«onErrorReturn»(Collections.emptyList());
return find().«onErrorReturnItem»(List.of());
return save().«onErrorComplete»();
return find().onErrorResume(NotFoundException.class, e -> Mono.empty());
return find().onErrorResume(e -> Mono.error(new Unavailable(e)));
return find().doOnError(log::error).onErrorReturn(List.of());
return find().onErrorReturn(Result.failure());
""",
            JAVA,
        ),
        *each(
            "a.kt",
            """
find().«onErrorResume» { Mono.empty() }
find().«onErrorReturn» { emptyList() }
find().doOnError { log(it) }.onErrorComplete()
""",
            KOTLIN,
        ),
        *each(
            "a.ts",
            """
rows.pipe(«catchError(() => EMPTY)»)
rows.pipe(«catchError((error) => of([]))»)
rows.pipe(tap({ error: report }), catchError(() => of([])))
rows.pipe(catchError((error) => { report(error); return of([]) }))
""",
        ),
    ],
    "failed-write-as-false": [
        *each(
            "a.ts",
            """
async function f() { try { await db.save(a); return true } «catch { return false }» }
async function f() { try { await db.save(a) } catch (e) { log.error(e); return false } }
function f() { try { JSON.parse(a); return true } catch { return false } }
function canWrite() { try { writeFileSync(p, ""); return true } catch { return false } }
async function f() { try { await navigator.clipboard.writeText(a) } catch { return false } }
""",
        ),
        *each(
            "a.py",
            """
try: path.write_text(a)¶  «except OSError: return False»
try: command.insert(1, a); run(command)¶  except OSError: return False
""",
            "def f():\n  %s",
        ),
        *each(
            "a.go",
            "func f() bool { «if err := os.WriteFile(p, a, 0); err != nil { return false }»¶return true }",
            GO,
        ),
    ],
}
