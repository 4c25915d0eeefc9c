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
if (await row.isVisible()) await row.click()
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
