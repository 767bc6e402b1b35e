import random
import shutil

import pytest

from incremental_pos import Utterance, learn, plots
from incremental_pos.corpus.synthetic import write_synthetic

AWKWARD = [
    "</script>",
    "<!--",
    "__proto__",
    "constructor",
    "nan",
    "<b>x</b>",
    "{{7*7}}",
    "'\"\\",
    "狗",
    "كلب",
]


@pytest.fixture(scope="session")
def transcripts(tmp_path_factory):
    return write_synthetic(tmp_path_factory.mktemp("corpus") / "Robin", utterances=1500, child="Robin")


@pytest.fixture(scope="session")
def run(transcripts, tmp_path_factory):
    return learn(transcripts, tmp_path_factory.mktemp("runs") / "free", snapshots=6, categories=15)


@pytest.fixture(scope="session")
def report(run):
    return plots.write_report(run)


@pytest.fixture(scope="session")
def limited(transcripts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "limited"
    return learn(transcripts, folder, snapshots=6, categories=15, memory={"words": 60})


@pytest.fixture(scope="session")
def awkward_words():
    return AWKWARD


@pytest.fixture(scope="session")
def awkward():
    """Every word, tag and name would break a page that took it for anything but text. There are no ages."""
    rng = random.Random(1)
    utterances = [rng.choices(AWKWARD, k=4) for _ in range(400)]
    return learn([Utterance(w, w, child="</title><b>x</b>") for w in utterances], snapshots=3, categories=5)


@pytest.fixture(scope="session")
def untagged():
    rng = random.Random(1)
    words = [f"w{number}" for number in range(900)]
    # This preset has all its categories from the start, even for words that fall by chance.
    return learn([rng.choices(words, k=5) for _ in range(1500)], snapshots=1, categories=250, preset="joined")


@pytest.fixture(scope="session")
def tab():
    """One for all the tests, since a new one compiles the charts' script again."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        # No page is open for long enough to repay optimising its script.
        options = ["--disable-gpu", "--renderer-process-limit=1", "--js-flags=--no-opt --no-maglev"]
        yield playwright.chromium.launch(executable_path=program, args=options).new_page(offline=True)


@pytest.fixture
def open_page(tab):
    """Opens a file, and fails the test on any message in the console or request for anything else."""
    addresses, complaints = [], []

    def opened(path, width=1280):
        addresses.append(path.as_uri())
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto(path.as_uri())
        return tab

    listeners = {
        "console": lambda message: complaints.append(message.text),
        "pageerror": lambda error: complaints.append(str(error)),
        "request": lambda request: request.url in addresses or complaints.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield opened
    tab.goto("about:blank")
    tab.emulate_media(media="null")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert complaints == []
