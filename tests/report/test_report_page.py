"""The report's page, in headless Chromium."""

import pytest

from browser import chromium
from harness import Folder, lesson
from outside import program

HTML = "<img src=x onerror=document.title='run'>"
SHOWN = ".lesson .name > b"


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    project = Folder(tmp_path_factory.mktemp("page"))
    titles = {
        "alpha": "The café is closed",
        "beta": f'"> {HTML}',
        "gamma": "Third",
        "idle": "Quiet",
    }
    for name, title in titles.items():
        rule = {"languages": ["python"], "match": f"{name}(...)"}
        text = lesson(rule, title=title, fix=f"</script>{HTML} ![](picture.png) [link](other.html)")
        project.write({f"playbook/{name}.md": text})
    project.write({"guardlint.toml": "builtin = false\n", "a.py": "alpha(1)\n"}).commit()
    waived = f"beta(1)  # guardlint: ignore[beta] since {HTML}\n"
    code = {f"{HTML}/b.py": f'{waived}beta("{HTML}")\nbeta(3)\n', "c.py": "gamma()\n" * 10}
    project.write(code).commit()
    assert project.run("report", "--format", "html", "--output", "page.html").returncode == 0
    return project.root / "page.html"


@pytest.fixture(scope="module")
def browser():
    with chromium(program("chromium")) as tab:
        yield tab


@pytest.fixture
def tab(browser, page):
    browser.open(page)
    return browser


def test_the_keyboard_sorts_the_lessons_both_ways(tab):
    assert tab.texts(SHOWN) == ["gamma", "beta", "alpha", "idle"]
    tab.focus("#kind")
    tab.press("Tab")
    tab.press("Enter")
    assert tab.texts(SHOWN) == ["alpha", "beta", "gamma", "idle"]
    tab.press("Tab")
    tab.press("Enter")
    # As text, 10 would come before 2.
    assert tab.texts(SHOWN) == ["gamma", "beta", "alpha", "idle"]
    tab.press("Enter")
    assert tab.texts(SHOWN) == ["idle", "alpha", "beta", "gamma"]
    assert tab.texts('[aria-pressed="true"]') == ["Standing"]


@pytest.mark.parametrize(
    ("typed", "shown"), [("CAFE closed", ["alpha"]), ("idle", ["idle"]), ("nothing", [])]
)
def test_the_filter_looks_through_every_lessons_id_and_title(tab, typed, shown):
    tab.focus("#filter")
    tab.type(typed)
    assert (tab.texts(SHOWN), tab.texts("#shown")) == (shown, [f"{len(shown)} of 4"])
    assert tab.texts("#none") == ([] if shown else ["No lesson matches."])


def test_the_list_can_be_kept_to_the_quiet_lessons(tab):
    tab.focus("#kind")
    tab.press("ArrowDown")
    assert tab.texts(SHOWN) == ["gamma", "beta", "alpha"]
    tab.press("ArrowDown")
    assert tab.texts(SHOWN) == ["idle"]


def test_a_lesson_opens_and_html_in_a_title_a_path_or_a_reason_stays_text(tab, page):
    assert tab.texts(".body pre") == []
    tab.focus('[data-lesson="beta"] summary')
    tab.press("Enter")
    assert tab.texts(".body pre") == ['{"languages": ["python"], "match": "beta(...)"}']
    assert tab.texts("[open] .title") == [f'"> {HTML}']
    assert tab.texts(".places span")[0] == f"{HTML}/b.py:2"
    assert tab.texts(".places code")[0] == f'beta("{HTML}")'
    assert tab.texts(".places q") == [f"since {HTML}"]
    assert f"{HTML}/" in tab.texts(".folders th")
    assert tab.value("[...document.querySelectorAll('img, a, script')].map(e => e.tagName)") == [
        "SCRIPT"
    ]
    asked = [each["request"]["url"] for each in tab.told("Network.requestWillBeSent")]
    assert (asked, tab.told("Log.entryAdded")) == ([page.as_uri()], [])


def test_the_policy_lets_no_other_script_run(tab):
    added = "Object.assign(document.createElement('script'), {textContent: 'window.ran = 1'})"
    assert tab.value(f"document.body.append({added}), 'ran' in window") is False


def test_it_fits_a_phone_and_follows_the_colour_scheme(browser, page):
    backgrounds = set()
    for scheme in ("light", "dark"):
        browser.open(page, width=340, scheme=scheme)
        browser.value("document.querySelectorAll('details').forEach(e => e.open = true)")
        assert browser.value("document.documentElement.scrollWidth") == 340
        assert browser.value("document.querySelector('.chart .line').getBoundingClientRect().width")
        backgrounds.add(browser.value("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
