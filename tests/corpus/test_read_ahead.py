import sys

import pytest

from incremental_pos import read
from incremental_pos.corpus import read_ahead
from incremental_pos.corpus.synthetic import write_synthetic
from incremental_pos.errors import InputError


@pytest.fixture
def helpers(monkeypatch):
    """Lets any input have a helper, and lists those that are started."""
    started, start = [], read_ahead._start
    monkeypatch.setattr(read_ahead, "LEAST_INPUT", 0)
    monkeypatch.setattr(read_ahead, "HEAD_START", 0)
    monkeypatch.setattr(read_ahead, "has_a_spare_core", lambda: True)
    monkeypatch.setattr(read_ahead, "_start", lambda *given: started.append(start(*given)) or started[-1])
    return started


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_synthetic(tmp_path_factory.mktemp("ahead") / "synthetic", utterances=6000)


def everything(corpus):
    said = []
    return list(corpus.utterances(said.append)), said, corpus.inventory.to_dict()


@pytest.mark.parametrize("selection", [{}, {"units": "split", "speakers": "MOT", "tagset": "five"}])
def test_the_helper_changes_nothing(folder, selection, request, monkeypatch):
    alone = everything(read(folder, **selection))
    request.getfixturevalue("helpers")
    if not selection:
        monkeypatch.setattr(
            "incremental_pos.corpus.readers.chat_tiers.words_of", None
        )  # It does all the work.
    assert everything(read(folder, **selection)) == alone


def test_a_helper_that_dies_or_never_starts_is_done_without(folder, helpers, monkeypatch):
    expected, utterances = list(read(folder)), iter(read(folder))
    first = next(utterances)
    helpers[-1].kill()
    assert [first, *utterances] == expected
    monkeypatch.setattr(sys, "executable", str(folder / "missing"))
    assert list(read(folder)) == expected
    assert helpers[-1] is None


def test_an_abandoned_pass_leaves_no_process(folder, helpers):
    next(iter(read(folder)))
    assert helpers[0].returncode is not None


def test_a_mistake_that_the_helper_meets_is_reported_here(write, helpers):
    with pytest.raises(InputError, match="brackets"):
        list(read(write("a.cha", "*MOT:\t" + "<" * 2000)))
    assert helpers
