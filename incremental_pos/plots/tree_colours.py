"""The colours of the tree's bands: by the class of their gold tags, or else by the limb that they are on."""

import numpy as np

from incremental_pos.plots.genealogy import Band, Genealogy, Measured

# Okabe and Ito's, lightened so that words can be read on them. There is one for each class of tags.
COLOURS = ("#3f93c6", "#3cb594", "#d795b9", "#8ccbf0", "#f0b840", "#e27c38", "#c3bd4f", "#8a84a8")
MIXED = "#d3d8de"
_FAINTEST, _FULLEST = 0.35, 0.75  # A class's colour deepens between these shares of a band's tokens.
_LIMBS, _SHADES = 7, 4


def class_colour(measured: Measured) -> str:
    purity = measured.classes.max() / max(measured.classes.sum(), 1)
    depth = np.clip((purity - _FAINTEST) / (_FULLEST - _FAINTEST), 0, 1)
    return blend(MIXED, COLOURS[measured.classes.argmax()], round(depth * _SHADES) / _SHADES)


def limb_colours(genealogy: Genealogy) -> dict[Band, str]:
    """The limb with most categories is divided until there are enough. The trunk below them is grey."""
    bands, sizes = genealogy.bands(), dict[Band, int]()
    for band in reversed(bands):
        sizes[band] = sum(sizes[child] for child in band.children) or band.lasts
    limbs = list(genealogy.roots)
    while 0 < len(limbs) < _LIMBS and (largest := max(limbs, key=sizes.__getitem__)).children:
        limbs.remove(largest)
        limbs += [child for child in largest.children if sizes[child]]
    colours = dict.fromkeys(bands, MIXED)
    colours |= {limb: COLOURS[place % _LIMBS] for place, limb in enumerate(filter(limbs.__contains__, bands))}
    for band in bands:
        if colours[band] != MIXED:
            colours |= dict.fromkeys(band.children, colours[band])
    return colours


def blend(colour: str, other: str, share: float) -> str:
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + share * (theirs - own)) for own, theirs in pairs).hex()


def gradient(stops: list[tuple[float, str]], start: float, end: float) -> object:
    """A fill from left to right, from colours at rising times. A run of one colour needs only its ends."""
    colours = [None, *(colour for _, colour in stops), None]
    if len(set(colours)) == 2 or end <= start:
        return colours[-2]
    kept = [
        {"offset": round(min((time - start) / (end - start), 1), 3), "color": colour}
        for (time, colour), before, after in zip(stops, colours, colours[2:], strict=False)
        if not before == colour == after
    ]
    return {"gradient": "linear", "stops": kept}
