"""Every setting of the learner, once. These classes give the TOML file, `--set` and the docs."""

import re
from collections.abc import Mapping
from operator import attrgetter
from typing import Any, Literal

from attrs import frozen

from incremental_pos.errors import SettingError
from incremental_pos.settings.learner import LearnerSettings
from incremental_pos.settings.limit import Limit
from incremental_pos.settings.parsing import chosen, configure, flatten, setting


@frozen
class MemorySettings:
    words: Limit | None = setting(None, "Most words kept.", least=1)
    contexts: Limit | None = setting(None, "Most contexts kept.", least=1)
    ngrams: Limit | None = setting(None, "Most n-grams kept, of two to four words.", least=1)
    eviction: Literal["economy", "frequency", "salience", "recency", "random"] = setting(
        "economy",
        "What a full store drops first: rare and long entries; rare, unsalient or old ones; or any.",
    )
    half_life: Limit | None = setting(None, "Tokens after which a count has faded to half.", least=1)


@frozen
class AttentionSettings:
    span: Limit | None = setting(None, "Most words heard of each utterance.", least=1)
    edge: Literal["last", "first"] = setting("last", "The end of the utterance that the span covers.")
    window: Limit | None = setting(None, "Words noticed on each side of a word; unlimited is 3.", 1, 3)
    miss: Limit | None = setting(None, "The chance of missing each word.", 0, 1)


@frozen
class SalienceSettings:
    model: Literal["p*token*type", "p*token", "p*type", "token*type"] = setting(
        "p*token*type", "The terms of the salience score."
    )
    ngrams: Literal["all", "2", "3"] = setting("all", "Count bigram contexts, trigram contexts, or all.")
    weight: float = setting(1.0, "The say of salient contexts in a word's category.", 0, 100)
    contexts: Literal["salient", "frequent", "random"] = setting(
        "salient", "The contexts that have that say. The two controls take as many as are salient."
    )


@frozen
class NeighbourSettings:
    weight: float = setting(1.0, "The say of a word's neighbours in its category.", 0, 100)
    damping: float = setting(
        0.42, "The power that a bigram's count is raised to, so that set phrases don't decide.", 0.05, 1
    )


@frozen
class VectorSettings:
    weight: float = setting(1.0, "The say of a word's S-CODE vector in its category.", 0, 100)


@frozen
class SpellingSettings:
    weight: float = setting(1.0, "The say of a word's spelling in its category.", 0, 100)


@frozen
class GrowthSettings:
    loyalty: float = setting(
        0.045,
        "A word's bonus for staying where it is, in nats for each neighbour of a typical word.",
        0,
        100,
    )
    margin: float = setting(
        0.14, "At K categories, how much more a split must gain than a merge loses.", 0, 100
    )
    rehearsal: float = setting(
        1.0, "The effort spent after each utterance on words that were not in it.", 0, 100
    )
    trials: float = setting(1.0, "The effort spent after each utterance on trying splits and merges.", 0, 100)


@frozen
class SubstituteSettings:
    samples: int = setting(16, "Substitutes sampled for a token of a new word.", 1, 1024)
    proposals: int = setting(32, "Candidates that those samples are drawn from.", 1, 100_000)
    familiar: int | None = setting(
        8, "The count at which a word's sampling is halved. With `none`, every token is sampled in full.", 1
    )
    itself: bool = setting(False, "Whether a word may be its own substitute.")
    discount: float = setting(0.75, "The Kneser-Ney discount.", 0.01, 0.99)


@frozen
class EmbeddingSettings:
    context: Literal["substitutes", "left", "right", "concatenated", "flexible"] = setting(
        "substitutes", "What a word is paired with: its substitutes, or its neighbours as in Table IV."
    )
    dimensions: int = setting(25, "Dimensions of the sphere.", 2, 1024)
    z: float = setting(0.166, "The constant that stands in for the partition function Z.", 0.001, 100)
    orthography: bool = setting(False, "Pair words with the four orthographic features.")
    suffixes: bool = setting(False, "Pair words with their Morfessor suffixes.")


_PAPER = {"consolidation": False, "substitutes.itself": True, "substitutes.familiar": None}
PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "W": _PAPER,
    "W+O": _PAPER | {"embedding.orthography": True},
    "W+O+M": _PAPER | {"embedding.orthography": True, "embedding.suffixes": True},
    **{name: _PAPER | {"clustering": name} for name in ("S", "WS", "joined")},
    **{name: _PAPER | {"embedding.context": name} for name in ("left", "right", "concatenated", "flexible")},
}


@frozen
class Settings(LearnerSettings):
    """The built-in learner's settings. `Settings.of` applies a preset, and checks the values.

    Example:
        >>> Settings.of({"preset": "W", "memory.words": 500}).consolidation
        False
    """

    seed: int = setting(1, "Seed of the learner's random streams.", 0, 2**63 - 1)
    preset: str = setting("default", "A named model. Other settings apply on top of it.")
    clusterer: str = setting(
        "default",
        "What proposes splits: our k-means, `river` for river's `KMeans`, or any clusterer of river's.",
    )
    clustering: Literal["W", "S", "WS", "joined"] = setting(
        "W", "What is clustered: words, substitutes, pairs of the two, or a word with its mean substitute."
    )
    consolidation: bool = setting(
        True, "With `false`, words move and categories grow by their vectors alone."
    )
    second_senses: bool = setting(
        True, "Let a token's neighbours give it another category than its word's usual one."
    )
    neighbours: NeighbourSettings = NeighbourSettings()
    vectors: VectorSettings = VectorSettings()
    spelling: SpellingSettings = SpellingSettings()
    growth: GrowthSettings = GrowthSettings()
    salience: SalienceSettings = SalienceSettings()
    substitutes: SubstituteSettings = SubstituteSettings()
    embedding: EmbeddingSettings = EmbeddingSettings()
    memory: MemorySettings = MemorySettings()
    attention: AttentionSettings = AttentionSettings()

    def check(self) -> "Settings":
        """Refuses settings that can't hold together, since ignoring one would mislabel the results."""
        preset = PRESETS[self.preset].items()
        if preset and all(attrgetter(key)(self) != value for key, value in preset):
            raise SettingError(
                f"These settings hold nothing of preset {self.preset}. Use Settings.of to apply it."
            )
        if self.clustering != "W" and self.consolidation:
            raise SettingError(
                f"clustering={self.clustering} clusters tokens, so it needs consolidation=false."
            )
        if self.clustering != "W" and self.embedding.context != "substitutes":
            raise SettingError(f"clustering={self.clustering} needs embedding.context=substitutes.")
        if self.clustering != "W" and (
            self.categories == "auto" or self.clusterer not in ("default", "river")
        ):
            raise SettingError(
                f"clustering={self.clustering} needs a number of categories, and clusterer=default or river."
            )
        others = self.consolidation and (self.neighbours.weight or self.salience.weight)
        if not (self.vectors.weight or others):
            raise SettingError(
                "Spelling alone is no evidence of a category. Give vectors, neighbours or salience a weight."
            )
        limits = (self.memory.words, self.memory.half_life, self.attention.span, self.attention.miss)
        if self.embedding.suffixes and any(limits):
            raise SettingError(
                "embedding.suffixes can't join a limit on words: Morfessor hears and keeps them all."
            )
        return self

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "Settings":
        """The preset that `values` names, if any, with the other values on top."""
        preset = chosen(values.get("preset", "default"), PRESETS)
        if preset not in PRESETS:
            raise SettingError(f"preset can't be {preset!r}: choose from {', '.join(PRESETS)}.")
        named = {"preset": preset, "clusterer": _clusterer_name(values.get("clusterer", "default"))}
        return configure(cls(), PRESETS[preset] | flatten(values) | named).check()


def _clusterer_name(given: Any) -> str:
    """A river estimator is recorded as the call that makes it. Any class but river's has its module too."""
    if isinstance(given, str):
        name = chosen(given.strip(), ("default", "river"))
        if name in ("default", "river") or re.match(r"[A-Z]\w*(\(|$)|[\w.<>]+\(", name):
            return name
    elif hasattr(given, "predict_one") and hasattr(given, "_get_params") and not isinstance(given, type):
        kind = type(given)
        module = (
            ""
            if kind.__module__.startswith(("river.cluster.", "incremental_pos."))
            else f"{kind.__module__}."
        )
        parameters = ", ".join(f"{key}={value!r}" for key, value in given._get_params().items())
        return f"{module}{kind.__name__}({parameters})"
    raise SettingError(
        f"clusterer can't be {given!r}: choose default, river, or one of river's, such as STREAMKMeans()."
    )
