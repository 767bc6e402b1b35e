"""The tagged corpora of the experiments, read as their papers read them."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from incremental_pos.corpus import Corpus, Selection, read, scan
from incremental_pos.corpus.block import Block
from incremental_pos.corpus.formats import format_by_name
from incremental_pos.corpus.inventory import printable
from incremental_pos.corpus.passage import block_of
from incremental_pos.errors import InputError
from incremental_pos.runs.encoding import NO_TAG, EncodedCorpus, GoldBlock, in_batches
from incremental_pos.settings.parsing import as_dict, configure

MOST_TOKENS = 3_000_000  # The protocol holds every token's substitutes.
_TREEBANK_INPUT = {"keep_case": True, "keep_punctuation": True, "units": "split"}
_MOTHER = "MOT"


@frozen(eq=False)
class TaggedCorpus:
    name: str
    gold: GoldBlock
    tag_names: list[str]
    selection: Selection
    inventory: dict[str, Any]

    @classmethod
    def read(cls, name: str, inputs: Any, chosen: Mapping[str, Any]) -> "TaggedCorpus":
        source = _read(name, inputs, chosen)
        name = f"{name}, {source.selection.child}" if source.selection.child else name
        corpus = EncodedCorpus(source)
        if corpus.blocks.tokens > MOST_TOKENS:
            raise InputError(
                f"{name} has {corpus.blocks.tokens:,} tokens, and the batch protocol takes {MOST_TOKENS:,} "
                "at most. Use --max-tokens, and give the rest as --language-model."
            )
        gold = GoldBlock.join(list(corpus.blocks))
        if len(corpus.tag_names) < 2:
            tagged = int((gold.tags != NO_TAG).sum())
            raise InputError(
                f"{name} needs two gold tags at least, to be scored. {tagged:,} tokens have any."
            )
        return cls(name, gold, corpus.tag_names, source.selection, source.inventory.to_dict())

    def other_text(self, inputs: Any) -> Corpus:
        """All of `inputs`, whoever the child, with words spelled as in this corpus."""
        spelling = {name: getattr(self.selection, name) for name in (*_TREEBANK_INPUT, "encoding")}
        pretokenized = self.selection.pretokenized or self.selection.keep_punctuation
        return read(inputs, evolve(Selection(**spelling), pool=True, pretokenized=pretokenized))

    def record(self) -> dict[str, Any]:
        return {"name": self.name, "input": as_dict(self.selection), "inventory": self.inventory}


def mothers_speech(inputs: Any, chosen: Mapping[str, Any]) -> Corpus:
    """The mother's tagged utterances, unless other speakers are chosen."""
    source = read(inputs, configure(Selection(), {**chosen, "tagged_only": True}))
    if not chosen.keys() & {"speakers", "roles"}:
        if any(utterance.speaker == _MOTHER for utterance in source):
            source.selection = evolve(source.selection, speakers=(_MOTHER,))
        else:
            source.inventory.warn(
                f"No tagged utterance is by {_MOTHER}, so all but the target child's count."
            )
    return source


def blocks_of(corpus: Corpus) -> Iterator[Block]:
    return map(block_of, in_batches(corpus.passages()))


def name_corpora(inputs: Any) -> dict[str, Any]:
    """Each path is a corpus, but loose CHAT transcripts make one together. A mapping names its own."""
    if isinstance(inputs, Mapping):
        return dict(inputs)
    paths = _paths(inputs)
    if not paths or all(format_by_name(path.name) == "chat" for path in paths):
        return {paths[0].absolute().parent.name if paths else "input": inputs}
    names = [path.absolute().name.partition(".")[0] for path in paths]
    return {
        name if name and names.count(name) == 1 else str(path): path
        for name, path in zip(names, paths, strict=True)
    }


def _paths(inputs: Any) -> list[Path]:
    listed: Iterable[Any] = inputs if isinstance(inputs, list | tuple) else [inputs]
    named = all(isinstance(item, str | PathLike) for item in listed)
    return [Path(item).expanduser() for item in listed] if named else []


def _read(name: str, inputs: Any, chosen: Mapping[str, Any]) -> Corpus:
    """A treebank keeps its capitals and punctuation. In a transcript, capitals would give tags away."""
    scanned = scan(inputs, configure(Selection(), chosen))
    treebanks = sum(file["format"] == "conllu" for file in scanned.inventory.files)
    as_treebank = configure(Selection(), _TREEBANK_INPUT | dict(chosen))
    if treebanks and as_treebank != scanned.selection:
        if Path("-") in scanned.paths:
            raise InputError(
                "A treebank is read twice, so give it as a file, or add --keep-case --keep-punctuation "
                "--units split."
            )
        scanned = scan(inputs, as_treebank)
    if treebanks > 1:
        scanned.inventory.warn(
            f"The {treebanks:,} treebank files of {printable(name)} are read as one corpus. "
            "For Table III, give each as an INPUT of its own."
        )
    return scanned.read(scanned.selection.child)
