"""Charts, each an Altair object that shows in a notebook, and the HTML report."""

from incremental_pos.plots.charts import (
    child_curves,
    child_speech,
    differences,
    final_scores,
    hinton,
    hinton_of_counts,
    learning_curve,
    lineage,
    nouns_and_verbs,
    salient_contexts,
    tag_curves,
    word_history,
    word_map,
)
from incremental_pos.plots.report import write_report, write_sweep_report
from incremental_pos.plots.saving import save

__all__ = [
    "child_curves",
    "child_speech",
    "differences",
    "final_scores",
    "hinton",
    "hinton_of_counts",
    "learning_curve",
    "lineage",
    "nouns_and_verbs",
    "salient_contexts",
    "save",
    "tag_curves",
    "word_history",
    "word_map",
    "write_report",
    "write_sweep_report",
]
