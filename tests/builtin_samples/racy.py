"""Samples of the lessons on tests that race, or share something."""

from builtin_samples.forms import GO_TEST, PYTHON_TEST, each

BROWSER = 'import { test } from "@playwright/test"\ntest("a", async ({ page }) => {\n%s\n})'

RACY = {
    "unawaited-assertion": [
        *each(
            "a.spec.ts",
            """
«expect(f()).resolves.toBe(1)»
const a = 1¶«expect(f()).rejects.not.toThrow()»
«expect(page.getByText("a")).toBeVisible()»;
«expect(page).not.toHaveURL("/")»
await expect(page.getByText("a")).toBeVisible()
return expect(f()).rejects.toThrow()
const done = expect(f()).rejects.toThrow()
await Promise.all([¶expect(f()).resolves.toBe(1),¶expect(g()).resolves.toBe(1),¶])
""",
            BROWSER,
        ),
        *each(
            "a.test.ts",
            """
expect(button).toBeVisible()
import { waitFor } from "@testing-library/react";¶«waitFor(() => expect(a).toBe(1))»
import { waitFor } from "@testing-library/react";¶expect(await waitFor(() => a())).toBe(1)
import { expect } from "bun:test";¶expect(f()).rejects.toThrow()
""",
        ),
    ],
    "non-retrying-read": [
        *each(
            "a.spec.ts",
            """
expect(await «row.isVisible()»).toBe(true)
const a = await «page.locator("li").count()»; expect(a).toBe(2)
const a = await «row.innerText()»; const b = a.trim(); expect(b).toBe("a")
if (await «row.isVisible()») await row.click()
if (await ready()) log(await row.isVisible())
await expect(row.or(empty)).toBeVisible(); if (await row.isVisible()) await row.click()
const rows = page.getByRole("row"); expect(await «rows.count()»).toBe(2)
expect(await «row.isEnabled()»).toBe(true)
expect(await db.count()).toBe(2)
await expect(async () => { expect(await row.innerText()).toBe("a") }).toPass()
""",
            BROWSER,
        ),
    ],
    "forced-click": [
        *each(
            "a.spec.ts",
            """
cy.get("a").click("top", { «force»: true })
await row.click({ force: false })
await fs.rm(a, { force: true })
""",
            BROWSER,
        ),
    ],
    "network-idle-wait": each(
        "a.spec.ts",
        """
await «page.waitForLoadState('networkidle')»
await page.goto("/", { waitUntil: "load" })
""",
        BROWSER,
    ),
    "fixed-port-in-test": [
        *each(
            "a.test.ts",
            """
const PORT = 3000; app.listen(«PORT», done)
app.listen(port)
""",
        ),
        *each(
            "a_test.go",
            """
http.ListenAndServe(«":8080"», nil)
}¶func ExampleA() { http.ListenAndServe(":8080", nil)
""",
            GO_TEST,
        ),
    ],
    "shared-path-in-test": [
        *each(
            "test_a.py",
            """
open(«"/tmp/a.txt"», "w")
open("/tmp/a.txt")
open(f"/tmp/{name}", "w")
""",
            PYTHON_TEST,
        ),
    ],
    "short-deadline-in-test": [
        *each(
            "a_test.go",
            """
select {¶case <-done:¶case <-time.After(«50» * time.Millisecond):¶t.Fatal("late")¶}
select {¶case <-done:¶case <-time.After(time.Millisecond * «50»):¶t.Error("late")¶return¶}
select {¶case <-done:¶case <-time.After(5000 * time.Millisecond):¶t.Fatal("late")¶}
select {¶case <-done:¶t.Fatal("early")¶case <-time.After(50 * time.Millisecond):¶}
require.Eventually(t, done, «100»*time.Millisecond, time.Millisecond)
require.Eventually(t, done, time.Minute, 10*time.Millisecond)
""",
            GO_TEST,
        ),
        *each(
            "test_a.py",
            """
await asyncio.wait_for(a, «0.5»)
await asyncio.wait_for(a, timeout=1)
assert done.wait(timeout=«0.2»)
assert not done.wait(timeout=0.2)
with pytest.raises(TimeoutError): await asyncio.wait_for(a, 0.5)
try: await asyncio.wait_for(a, 0.5)¶  except TimeoutError: pass
""",
            PYTHON_TEST,
        ),
        *each(
            "a.spec.ts",
            """
await expect(row).toBeVisible({ timeout: «200» })
await expect(async () => { await expect(row).toBeVisible({ timeout: 200 }) }).toPass()
await expect(vi.waitFor(done, { timeout: 200 })).rejects.toThrow()
await connect({ timeout: 200 })
""",
            BROWSER,
        ),
    ],
    "assumed-order-in-test": [
        *each(
            "a.spec.ts",
            """
const all = await db.order.«findMany»({ where }); expect(all[1].id).toBe(2)
const all = await Event.«findAll»({ where }); expect(all.map(id)).toEqual([1, 2])
const all = await Event.findAll({ where }); expect(all[0].id).toBe(1)
const all = await Event.findAll({ where }); all.sort(byId); expect(all[1].id).toBe(2)
const all = await db.user.findMany({ where, orderBy }); expect(all[1].id).toBe(2)
const all = await users.findAll(); expect(all[1].id).toBe(2)
""",
            BROWSER,
        ),
    ],
    "leaked-env-in-test": [
        *each(
            "a.test.ts",
            """
it("a", () => { const old = process.env.A; «process.env.A = "1"»; f(); process.env.A = old })
it("a", () => { process.env.A = "1"; try { f() } finally { delete process.env.A } })
afterEach(() => { delete process.env.A }); it("a", () => { process.env.A = "1" })
afterEach(() => vi.restoreAllMocks()); it("a", () => { «process.env.A = "1"» })
process.env.A = "1"; it("a", f)
""",
        ),
        *each(
            "test_a.py",
            """
def test_a(): «os.environ["A"] = "1"»
def test_a():¶  with patch.dict(os.environ): os.environ["A"] = "1"
class A(Isolated):¶  def test_a(self): os.environ["A"] = "1"
""",
            "import os\n%s",
        ),
        *each(
            "a_test.go",
            """
«os.Setenv("A", "1")»
os.Setenv("A", "1")¶defer os.Unsetenv("A")
""",
            GO_TEST,
        ),
    ],
    "non-strict-xfail": [
        *each(
            "test_a.py",
            """
import pytest¶@«pytest.mark.xfail»¶def test_a(): pass
import pytest¶@pytest.mark.xfail(run=False)¶def test_a(): pass
""",
        ),
    ],
}
