"""Which images of a training set are held out for validation."""

import hashlib
from collections.abc import Sequence

from mmtocnn.formats.record import Record

VAL_FRACTION = 0.1


def part_of(records: Sequence[Record], part: str, fraction: float = VAL_FRACTION) -> list[Record]:
    """The ``"val"`` part, the ``"train"`` part or ``"all"``.

    A hash of the name decides, so that neither a seed nor the files' order matters.
    """
    if part == "all":
        return list(records)
    names = sorted((r.name for r in records), key=lambda n: hashlib.sha256(n.encode()).digest())
    held_out = set(names[: max(1, round(len(names) * fraction))])
    return [record for record in records if (record.name in held_out) == (part == "val")]
