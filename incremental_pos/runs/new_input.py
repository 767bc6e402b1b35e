"""New input, read as a run's own input was."""

from collections.abc import Iterator, Mapping
from typing import Any

from incremental_pos.corpus import Selection, read
from incremental_pos.corpus.block import Block
from incremental_pos.corpus.passage import Passage, block_of
from incremental_pos.errors import SettingError
from incremental_pos.runs.encoding import in_batches
from incremental_pos.settings.parsing import configure

# These decide what a word is. The run's other input settings chose from its own files.
_WORD_FORM = ("units", "keep_case", "keep_punctuation")


def selection_for_tagging(settings: Mapping[str, Any], given: Mapping[str, Any]) -> Selection:
    form = {name: settings[f"input.{name}"] for name in _WORD_FORM}
    selection = configure(Selection(), form | dict(given))
    for name in ("units", "keep_case"):
        if getattr(selection, name) != form[name]:
            raise SettingError(
                f"The run learned with {name}={form[name]}, so it can only read input that way."
            )
    return selection


def read_blocks(inputs: Any, selection: Selection) -> Iterator[tuple[list[Passage], Block]]:
    return ((batch, block_of(batch)) for batch in in_batches(read(inputs, selection).passages()))
