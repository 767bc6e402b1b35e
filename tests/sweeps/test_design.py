import shutil
from pathlib import Path

import pytest

from incremental_pos.errors import InputError, SettingError
from incremental_pos.sweeps.design import Design
from incremental_pos.sweeps.grid import cells


def grid(path):
    return cells(Design.read(path))


def test_children_conditions_values_and_seeds_are_crossed(study):
    text = """seeds = [4, 5]
    [settings]
    categories = 9
    [vary]
    memory.words = [50, "None"]
    [conditions.plain]
    [conditions.few]
    categories = 3
    """
    found = {
        (c.child, *c.levels, c.job.plan.learner.settings.seed): c.job.plan.as_dict()
        for c in grid(study(text))
    }
    assert len(found) == 16
    chosen = found["Bo", "few", "50", 5]
    assert [chosen[key] for key in ("input.child", "categories", "memory.words", "order.seed")] == [
        "Bo",
        3,
        50,
        5,
    ]
    assert [found["Ann", "plain", "none", 4][key] for key in ("categories", "memory.words")] == [9, None]


def test_children_are_chosen_by_name_or_pooled(study):
    assert [cell.child for cell in grid(study('children = ["bo"]'))] == ["Bo"]
    [pooled] = grid(study("[settings]\ninput.pool = true"))
    assert (pooled.child, pooled.job.plan.run.input.child) == ("corpus", None)


def test_namesakes_in_two_corpora_stay_two_children(study, tmp_path):
    shutil.copytree(tmp_path / "corpus/Ann", tmp_path / "other")
    (tmp_path / "story.txt").write_text("once upon a time\n")
    found = grid(study('inputs = ["corpus", "other", "story.txt"]'))
    assert [cell.child for cell in found] == ["corpus/Ann", "Bo", "other/Ann", "story"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed = 1", "unknown key 'seed'"),
        ("seeds = 3", "must be a list"),
        ("seeds = [1, 1]", "lists 1 twice"),
        ('seeds = [1, "1.0"]', "same run"),
        ("[vary]\nmemory.words = [1000, 1e3]", "same run"),
        ("[vary]\nmemory.words = []", "at least one value"),
        ("[vary]\nmemory.words = 5", "must be a list"),
        ("[vary]\nmemory.word = [5]", "Did you mean memory.words"),
        ("[vary]\ncategories = [5, 1]", "the least is 2"),
        ("[settings]\nseeds = [1, 2]", "above every table"),
        ("[settings]\ncategories = 5\n[vary]\ncategories = [6]", "anywhere else"),
        ('children = ["Cy"]', "The inputs have Ann, Bo"),
        ('inputs = ["corpus", "./corpus"]', "twice"),
        ('inputs = ["absent"]', "no such file"),
        ('[settings]\nlearner = "absent.py:Mine"', "a file that exists"),
        ('[settings]\nlearner = "study.toml:Mine"\nmemory.words = 5', "no effect"),
        (f"seeds = {list(range(400))}\n[vary]\ncategories = {list(range(2, 400))}", "limit is 100,000"),
    ],
    ids=lambda value: value[:30],
)
def test_mistakes_are_refused_before_any_run(study, text, message):
    with pytest.raises((SettingError, InputError), match=message):
        grid(study(text))


@pytest.mark.parametrize(("name", "conditions"), [("memory", 5), ("rivals", 6)])
def test_the_examples_are_valid_sweeps(study, tmp_path, name, conditions):
    example = Path(__file__).parents[2] / f"examples/{name}.toml"
    found = cells(Design.read(example, [tmp_path / "corpus"]))
    assert {cell.child for cell in found} == {"Ann", "Bo"}
    assert len({repr(cell.job.plan.learner) for cell in found}) == conditions
