"""What differs most between browsers, in Chromium and in Firefox: Back, saving, and a phone's screen."""

import shutil
from xml.etree import ElementTree

import pytest

from tests.plots.readers import Chromium, Firefox

FIRST_AGE, LAST_AGE = "1;06.00", "3;05.01"
# Text in a chart that has been scaled down is smaller than its style says.
TEXT_SIZES = """[...document.querySelectorAll("body *")]
    .filter((part) => part.checkVisibility() && [...part.childNodes].some((n) => n.data?.trim()))
    .map((part) => [parseFloat(getComputedStyle(part).fontSize), part.ownerSVGElement?.getScreenCTM().a])
    .map(([size, scale]) => size * (scale ?? 1))"""
BOX = "document.querySelector({!r}).getBoundingClientRect().toJSON()".format


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("Firefox is not on the PATH")
    with Firefox.started(program, tmp_path_factory.mktemp("firefox")) as started:
        yield started


@pytest.fixture(params=["chromium", "firefox"])
def reader(request):
    if request.param == "firefox":
        return request.getfixturevalue("firefox")
    return Chromium(request.getfixturevalue("open_page"))


def focus(reader, selector):
    reader.run(f"document.querySelector({selector!r}).focus()")


def go_to_the_start(reader):
    focus(reader, "#slider")
    reader.press("Home")


def text_of(reader, selector):
    return reader.run(f"document.querySelector({selector!r}).textContent")


def test_back_finds_the_controls_and_numbers_as_they_were(reader, run, report):
    reader.open(report)
    reader.click("#choices label:has([value=prequential])")
    go_to_the_start(reader)
    reader.leave_and_come_back()
    state = "[document.querySelector('[name=scope]:checked').value, slider.value === slider.min]"
    assert reader.run(state) == ["prequential", True]
    score = run.curve.query("scope == 'prequential' and metric == 'many_to_one'")["value"].iloc[-1]
    assert text_of(reader, "#scores div[data-scope]:not([hidden]) strong") == f"{score:.3f}"
    assert "Prequential" in text_of(reader, "[data-figure=curves]")
    age = FIRST_AGE
    assert age in text_of(reader, "#now") and age in text_of(reader, "[data-figure=tree] .role-title")


def test_a_saved_chart_and_its_name_say_the_child_age_and_word(reader, report):
    def caption(picture):
        return " ".join(
            ElementTree.fromstring(picture).find(".//{*}g[@class='mark-text role-title-text']").itertext()
        )

    def check(age, chart, name, picture):
        assert name == f"Robin_{chart}_Age-{age.replace(';', 'y').replace('.', 'm')}d_Word-the.svg"
        assert all(part in caption(picture) for part in ("Robin", age, "“the”"))

    reader.open(report)
    focus(reader, "#search")
    reader.press(*"the")
    check(
        LAST_AGE,
        "word-map",
        *reader.download(lambda: reader.click("[data-figure=map] [data-save=svg]")),
    )

    go_to_the_start(reader)
    focus(reader, "[data-figure=history] [data-save=png]")
    name, picture = reader.download(lambda: reader.press("Tab", "Enter"))
    check(FIRST_AGE, "tree", name, picture)
    name, picture = reader.download(lambda: reader.press("Tab", "Enter"))
    assert name.startswith("Robin_tree_") and picture.startswith(b"\x89PNG")


def test_a_phone_has_readable_text_and_shows_a_tapped_word(reader, report):
    reader.open(report, width=390)
    assert reader.run("[innerWidth, document.documentElement.scrollWidth <= innerWidth]") == [390, True]
    reader.click(".category:nth-child(2) .word")
    assert reader.run(BOX(".controls"))["bottom"] <= reader.run(BOX("#word"))["top"] < 200
    assert reader.run("document.querySelectorAll('figure:not([hidden]) svg').length") >= 10
    assert min(reader.run(TEXT_SIZES)) >= 9.9
    headings = "[...document.querySelectorAll('[data-figure=curves] .role-title text')].slice(0, 4)"
    assert len(set(reader.run(f"{headings}.map((heading) => heading.getBoundingClientRect().top)"))) == 4
