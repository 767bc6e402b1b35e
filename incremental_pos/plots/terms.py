"""What the report says of each score, for a reader who meets it for the first time."""

from incremental_pos.evaluation.measures import MEASURES

_PLAINLY = {
    "many_to_one": "The share of tokens that are right, if each category stands for its commonest gold tag",
    "v_measure": "How well categories and gold tags predict each other, from 0 to 1. It falls both when a "
    "category mixes tags and when a tag is spread over categories",
    "type_many_to_one": "Many-to-one with each word counted once, however rare or common it is",
    "substitutable_precision": "How often two words of one category also stand between the same two words. "
    "It is low for any learner",
    "substitutable_recall": "How often two words that stand between the same two words share a category. "
    "The baseline is often higher, since it puts most words in one, so read this beside precision",
    "word_prediction": "How well the category guessed from its neighbours predicts a hidden word: 1 if the "
    "word is that category's commonest, ½ if its second, and so on",
    "informedness": "The share of a tag's tokens that the categories take for that tag, less the share of "
    "other tokens that they mistake for it. It is 0 by chance, and 1 at best",
    "word_order": "How often the learner finds the child's utterance less surprising than the same with one "
    "word moved. It is 0.5 by chance",
    "new_pair_word_order": "The same for utterances with two adjacent words that the learner had heard, "
    "but never side by side",
    "surprisal": "How unexpected the child's words are on average, in bits. Only known words count, so a "
    "learner with lower coverage looks better",
}


def meaning(metric: str) -> str:
    """A sentence or two, or nothing for a metric that a user's own learner added."""
    return f"{_PLAINLY.get(metric) or MEASURES[metric].meaning}." if metric in MEASURES else ""
