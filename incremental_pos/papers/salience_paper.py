"""Table 1 of Cassani, Grimm, Daelemans and Gillis (2015), and the curves that they left for later."""

import math
from collections.abc import Iterator
from itertools import pairwise, product
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from incremental_pos.corpus import Selection
from incremental_pos.corpus.tag_tables import SPECIAL_FORMS
from incremental_pos.errors import InputError, SettingError
from incremental_pos.learners.registry import BUILT_IN
from incremental_pos.model.salience.frames import flexible_frames, frequent_frames, salient_contexts
from incremental_pos.model.settings import SalienceSettings
from incremental_pos.model.snapshot import Snapshot
from incremental_pos.papers import charts, published
from incremental_pos.papers.corpora import mothers_speech
from incremental_pos.papers.memory_based import Items, Measures, measure
from incremental_pos.papers.reproduction import Reproduction, split_input_settings
from incremental_pos.papers.settings import FRAMES, RIVALS, SplitSettings, TableOneSettings
from incremental_pos.plots.theme import SYNTHETIC
from incremental_pos.rivals.context_learner import counting_learner
from incremental_pos.rivals.context_sets import ContextSet
from incremental_pos.rivals.settings import SalientContextSettings
from incremental_pos.runs.curriculum import Curriculum
from incremental_pos.runs.driver import Driver
from incremental_pos.runs.encoding import EncodedCorpus, GoldBlock
from incremental_pos.runs.plan import Plan
from incremental_pos.runs.points import CURVE_COLUMNS, PLACE_COLUMNS, curve_rows
from incremental_pos.runs.stored_run import StoredRun
from incremental_pos.settings.parsing import as_dict, configure

_SCORES = ("p*token", "p*type", "p*token*type", "token*type")
_PAPERS_INPUT = {"tagset": "five", "drop_tags": SPECIAL_FORMS}
_SPELLING = ("units", "keep_case", "keep_punctuation", "pretokenized")


def reproduce_salience(
    inputs: Any, run: StoredRun | str | PathLike[str] | None = None, **settings: Any
) -> Reproduction:
    """Table 1 for one child's tagged input, with its measures and the rival learners as curves.

    Args:
        inputs: Whatever `read` takes.
        run: A stored run, whose salient contexts are also measured at each of its snapshots.
        settings: Fields of `TableOneSettings`, and of `Selection` as `input={...}`.

    Example:
        reproduce_salience("Manchester/Aran", snapshots=0).tables["table"]

    References:
        Cassani, Grimm, Daelemans and Gillis (2015). Which distributional cues help the most? Unsupervised
        contexts selection for lexical category acquisition.
    """
    own, chosen = split_input_settings(settings)
    plan = configure(TableOneSettings(), own)
    trajectory = None if run is None else StoredRun.open(run)
    if trajectory:
        if (name := trajectory.settings["learner"]) != BUILT_IN:
            raise InputError(
                f"{trajectory.path} is a run of {name}, and only {BUILT_IN} stores its contexts."
            )
        spelling = {name: trajectory.settings[f"input.{name}"] for name in _SPELLING}
        chosen = spelling | chosen
        if configure(Selection(), chosen) != configure(Selection(), chosen | spelling):
            raise SettingError(f"Leave {', '.join(_SPELLING)} as they were in the run, or words won't match.")
    source = mothers_speech(inputs, _PAPERS_INPUT | chosen)
    corpus = EncodedCorpus(source)
    selection, training, test = _split(GoldBlock.join(list(corpus.blocks)), plan.split)
    sizes = {"selection_utterances": len(selection), "training_items": len(training.tags)}
    record = {"settings": as_dict(plan), "input": as_dict(source.selection), **sizes}
    inventory = source.inventory.to_dict()
    result = Reproduction(record | {"test_items": len(test.tags), "inventory": inventory})
    notes = [SYNTHETIC if inventory.get("synthetic") else ""]

    curve = pd.DataFrame(
        [(*place, *measure(contexts, training, test)) for place, contexts in _context_sets(selection, plan)],
        columns=["model", "ngrams", *PLACE_COLUMNS, *Measures._fields],
    )
    curve = curve.sort_values("ngrams", key=lambda ngrams: ngrams != "", kind="stable")  # Frames first.
    table = result.tables["table"] = _table(curve)
    result.tables["correlation"] = _correlations(table)
    if plan.snapshots:
        curve = result.tables["curve"] = curve[~curve["ngrams"].isin(["2", "3"])].reset_index(drop=True)
        rivals = pd.DataFrame(_rival_rows(corpus, plan), columns=["learner", *CURVE_COLUMNS])
        result.tables["rivals"] = rivals
        result.figures["curve"] = charts.five_measures(curve, notes)
        result.figures["rivals"] = charts.rival_curves(rivals, notes)
    if trajectory:
        result.record["run"] = str(trajectory.path)
        curve = result.tables["run_curve"] = _measure_run(trajectory, training, test)
        result.figures["run_curve"] = charts.five_measures(curve, notes)
    return result


def _split(whole: GoldBlock, split: SplitSettings) -> tuple[GoldBlock, Items, Items]:
    if not len(whole):
        raise InputError("Table 1 needs gold tags, and no selected utterance has them.")
    cuts = [0, round(len(whole) * split.selection), round(len(whole) * (split.selection + split.training))]
    cuts.append(len(whole))
    if any(first >= stop for first, stop in pairwise(cuts)):
        raise InputError(
            f"{len(whole):,} tagged utterances, with split.selection={split.selection:.3g} and "
            f"split.training={split.training:.3g}, leave none for selection, for training or for testing."
        )
    selection, training, test = (whole.part(first, stop) for first, stop in pairwise(cuts))
    return selection, Items.of(training), Items.of(test)


def _context_sets(
    selection: GoldBlock, plan: TableOneSettings
) -> Iterator[tuple[tuple[Any, ...], ContextSet]]:
    """Each model's contexts at the end, and on the way too for frames and for models of all n-grams."""
    steps = np.linspace(0, len(selection.tags), max(plan.snapshots, 1) + 1)
    stops = np.unique(np.searchsorted(selection.block.starts, steps)).tolist()
    for model, ngrams in product(_SCORES, ("2", "3", "all")):
        salience = configure(SalienceSettings(), {"model": model, "ngrams": ngrams})
        limits: dict[str, Any] = {"memory": plan.memory, "attention": plan.attention}
        learner = counting_learner(SalientContextSettings(seed=plan.seed, salience=salience, **limits))
        for number, (first, stop) in enumerate(pairwise(stops if ngrams == "all" else [0, len(selection)])):
            learner.learn_block(selection.block.part(first, stop))
            memory, place = learner.state.memory, (number, learner.age_months, stop, learner.tokens)
            if (model, ngrams) == ("p*token*type", "all"):
                for name, frames in zip(FRAMES, (frequent_frames, flexible_frames), strict=True):
                    yield (name, "", *place), ContextSet.in_memory(learner, frames(memory, plan.frames))
            rows = salient_contexts(learner.state.salience, memory)
            yield (model, ngrams, *place), ContextSet.in_memory(learner, rows)


def _table(curve: pd.DataFrame) -> pd.DataFrame:
    last = curve.drop_duplicates(["model", "ngrams"], keep="last").drop(columns=list(PLACE_COLUMNS))
    columns = ["model", "ngrams", *(f"paper_{name}" for name in Measures._fields)]
    paper = pd.DataFrame([(*key, *row) for key, row in published.TABLE_1.items()], columns=columns)
    whole_numbers = dict.fromkeys(paper.select_dtypes("integer"), "Int64")  # Which may be missing.
    return last.merge(paper.astype(whole_numbers), how="left")


def _correlations(table: pd.DataFrame) -> pd.DataFrame:
    """Pearson's r between the number of contexts and accuracy."""
    nine = table[table["paper_contexts"].notna() & ~table["model"].isin(FRAMES)]
    ours = [part[["contexts", "accuracy"]].corr().iloc[0, 1] for part in (nine, table)]
    rows = [("the paper's nine", ours[0], published.CONTEXTS_AND_ACCURACY), ("all", ours[1], math.nan)]
    return pd.DataFrame(rows, columns=["models", "pearson_r", "paper_pearson_r"])


def _rival_rows(corpus: EncodedCorpus, settings: TableOneSettings) -> Iterator[tuple[Any, ...]]:
    """Without prequential scores, which the rivals don't have."""
    shared = ("categories", "snapshots", "seed", "memory.", "attention.")
    values = {key: value for key, value in as_dict(settings).items() if key.startswith(shared)}
    of_frames = dict(zip(FRAMES, (settings.frames, 2 * settings.frames), strict=True))
    plans = {
        name: Plan.of(values | {"learner": name, "scores.window": 0, "categories": most})
        for name, most in (dict.fromkeys((BUILT_IN, *RIVALS), settings.categories) | of_frames).items()
    }
    curriculum = Curriculum.of(corpus, plans[BUILT_IN])
    for name, plan in plans.items():
        points = Driver(plan.learner.start(), curriculum, plan.run.scores).run()
        yield from ((name, *row) for row in curve_rows(points))


def _measure_run(trajectory: StoredRun, training: Items, test: Items) -> pd.DataFrame:
    model = [trajectory.settings[f"salience.{key}"] for key in ("model", "ngrams")]
    rows = [
        (*model, number, snapshot.age_months, snapshot.utterances, snapshot.tokens, *measures)
        for number, snapshot in enumerate(trajectory.snapshots)
        if isinstance(snapshot, Snapshot)
        for measures in [measure(ContextSet.salient_in(snapshot), training, test)]
    ]
    if not rows:
        raise InputError(trajectory.unfinished_notice())
    return pd.DataFrame(rows, columns=["model", "ngrams", *PLACE_COLUMNS, *Measures._fields])
