"""A progress bar for a walk over files."""

import sys
import threading
from typing import TYPE_CHECKING

from mmtocnn.images.walk import Walk

if TYPE_CHECKING:
    from tqdm import tqdm

_SECONDS_BETWEEN_LOGGED_BARS = 30


class Progress:
    """Starts only after the first result, which so waits neither for tqdm nor for the total.

    Attributes:
        later_pages: how many steps to expect beyond one for each file.
    """

    def __init__(self, walk: Walk) -> None:
        self._walk, self._files, self.later_pages = walk.again(), 0, 0
        self._bar: tqdm | None = None

    def advance(self) -> None:
        """Count one more page as done, skipped or failed."""
        if self._bar is None:
            from tqdm import tqdm

            tqdm.set_lock(threading.RLock())  # Its own lock would start a helper process.
            pause = 0.2 if sys.stderr.isatty() else _SECONDS_BETWEEN_LOGGED_BARS
            self._bar = tqdm(unit="page", leave=False, delay=pause, mininterval=pause, miniters=1)
            threading.Thread(target=self._count, daemon=True).start()
        self._bar.total = self._files + self.later_pages if self._files else None
        self._bar.update()

    def close(self) -> None:
        """Take the bar away."""
        if self._bar is not None:
            self._bar.close()

    def _count(self) -> None:
        self._files = sum(1 for _ in self._walk)
