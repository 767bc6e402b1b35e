"""What a report asks its readers to cite."""

from collections.abc import Iterable, Sequence

from incremental_pos.corpus.inventory import CHILDES_DB, is_from_childes_db
from incremental_pos.learners.registry import BUILT_IN, LEARNERS
from incremental_pos.plots.study import Study

_BUILT_IN = {
    "Salient contexts": f"{LEARNERS['salient_contexts'].citation}. Proceedings of the "
    "Sixth Workshop on Cognitive Aspects of Computational Language Learning, 33–39",
    "S-CODE": "Maron, Y., Lamar, M. & Bienenstock, E. (2010). Sphere embedding: An application to "
    "part-of-speech induction. Advances in Neural Information Processing Systems, 1567–1575",
    "Substitutes": "Yatbaz, M. A., Sert, E. & Yuret, D. (2012). Learning syntactic categories using "
    "paradigmatic representations of word context. Proceedings of EMNLP-CoNLL 2012, 940–951",
    "The account of those two that we followed": "Razdan, V. Substitute-space embeddings for label-free "
    "syntax: Unsupervised AI for POS discovery",
}
_OURS_IN_0_1 = ("frequent_frames", "flexible_frames")
_NOT_PUBLISHED = "In version 0.1 this was a design of our own, so don't cite it as the published model"


def references(study: Study, versions: Sequence[str]) -> list[str]:
    """For the learners and their input. `versions` has the software's, for each of the study's curves."""
    cited = [f"The software: incremental-pos {' and '.join(dict.fromkeys(versions))}"]
    for learner, version in zip((curve.learner for curve in study.curves), versions, strict=True):
        if learner == BUILT_IN:
            cited += [f"{what}: {paper}" for what, paper in _BUILT_IN.items()]
        elif source := source_of(learner, version):
            cited.append(f"The rival {learner}: {source}")
    return list(dict.fromkeys([*cited, *_of_input(study)]))


def source_of(learner: str, version: str) -> str:
    """A rival's paper. It is empty for any other learner."""
    if learner in _OURS_IN_0_1 and version.startswith("0.1."):
        return _NOT_PUBLISHED
    return LEARNERS[learner].citation if learner in LEARNERS else ""


def _of_input(study: Study) -> Iterable[str]:
    for inventory in study.inventories:
        yield from inventory["citations"]
        # Version 0.1 left this out of its records.
        if any(is_from_childes_db(transcript["age_from"]) for transcript in inventory["transcripts"]):
            yield CHILDES_DB
