"""The classes of the paper's Table 1, and which class names mean text."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from mmtocnn.errors import InputError
from mmtocnn.formats.record import Objects

TEXT_LABELS = ("English", "Digit", "ChineseText")
"""The three labels of NTU-UTOI that together are the text class."""

# fmt: off
OBJECT_CLASSES = (
    "Animals", "Banner", "Bike", "BottleCan", "Building", "BuildingHolding", "BuildingNumber",
    "Bus", "CarFront", "CarPlate", "CarRear", "CarSide", "Cartoon", "CoffeeCup", "Cycle",
    "DoorPlate", "FoodEatable", "Logo", "MonitorScreen", "NamePlate", "Other", "ParkingSymbol",
    "Person", "PersonCartoon", "Poster", "Shop", "SignBoard", "SpeedSign", "StopBoard",
    "StreetLight", "StreetName", "Symbol", "Tag", "TrafficBoard", "TrafficDirection",
    "TrafficLight", "Train", "TreePlant", "Truck", "VehicleSymbol", "Warning", "Windows",
)
# fmt: on

CARRIER_CLASSES = {
    "plate": ("CarPlate",),
    "sign": (
        *("Banner", "BuildingHolding", "BuildingNumber", "DoorPlate", "NamePlate", "ParkingSymbol"),
        *("Poster", "SignBoard", "SpeedSign", "StopBoard", "StreetName", "TrafficBoard"),
        *("TrafficDirection", "Warning"),
    ),
    "screen": ("MonitorScreen",),
    "page": ("Page",),  # The paper has no class for it.
    "package": ("BottleCan", "CoffeeCup", "Tag"),
    "clothing": ("Person",),
    "vehicle": ("Bike", "Bus", "CarFront", "CarRear", "CarSide", "Cycle", "Train", "Truck"),
}
"""What text can be on, each with its classes of objects. Text on none of them is on "other"."""

CARRIERS = (*CARRIER_CLASSES, "other")
_CARRIER_OF = {name: key for key, names in CARRIER_CLASSES.items() for name in (key, *names)}

_TEXT_NAMES = {name.casefold() for name in ("text", "word", "textline", *TEXT_LABELS)}
_OBJECT_NAMES = {name.casefold() for name in OBJECT_CLASSES}
_TEXT_HINTS = {
    *("text", "word", "character", "printed", "handwritten", "handwriting", "illegible"),
    *("caption", "title", "heading", "paragraph"),
    *("arabic", "chinese", "cyrillic", "hindi", "japanese", "korean", "latin"),
}


def as_carriers(objects: Objects) -> Objects:
    """Those of the objects that text can be on, under their carriers' names."""
    kept = objects.only(np.array([name in _CARRIER_OF for name in objects.classes], dtype=bool))
    return replace(kept, classes=[_CARRIER_OF[name] for name in kept.classes])


def names_text(name: str) -> bool:
    """Whether a class of this name is text, in any case and in the singular or plural."""
    return "".join(filter(str.isalnum, name)).casefold().removesuffix("s") in _TEXT_NAMES


def names_object(name: str) -> bool:
    """Whether this is one of the paper's classes of objects, in any case."""
    return name.casefold() in _OBJECT_NAMES


def choose_text_classes(
    classes: Collection[str], named: Collection[str] | None, place: object
) -> set[str]:
    """Those of a set's classes that are text.

    Args:
        classes: all the set's classes.
        named: the user's choice, where ``*`` is all. If None, the text classes are those that are
            called so, or else the only class.
        place: the set, for errors.

    Raises:
        InputError: if a named class is not there, or the names leave a doubt.
    """
    listed = ", ".join(sorted(classes)[:20]) + ", ..." * (len(classes) > 20)
    if named is not None:
        if unknown := sorted(set(named) - {*classes, "*"}):
            raise InputError(f"{place}: has no class {unknown[0]!r}. Its classes are {listed}.")
        return set(classes if "*" in named else named)
    if len(classes) <= 1:
        return set(classes)
    text = set(filter(names_text, classes))
    others = set(classes) - text
    if any(map(_may_be_text, others)) or not (text or any(map(names_object, others))):
        raise InputError(
            f"{place}: it is not clear which of its classes are text: {listed}. Name them, with "
            "--text-classes A,B or text_classes=[...]: '*' is all, and an empty list none."
        )
    return text


def _may_be_text(name: str) -> bool:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)
    return any(word.lower().removesuffix("s") in _TEXT_HINTS for word in words)
