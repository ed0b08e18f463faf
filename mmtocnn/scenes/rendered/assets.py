"""What one page is made of: its random choices, language, words, fonts and photographs."""

import re
from collections.abc import Sequence
from html import escape
from string import ascii_uppercase, digits

from mmtocnn.scenes.backgrounds import Background
from mmtocnn.scenes.labels import Outlined
from mmtocnn.scenes.phrases import latin_word
from mmtocnn.scenes.rendered import corpus
from mmtocnn.scenes.rendered.typefaces import Style, pick_family
from mmtocnn.scenes.sampler import Sampler

_AMOUNTS = "#|#|##|###|#.#|#.##|##.##|###.##|#,###.##|##,##|-#|-#.##|-##.#|-#,###|(###)|##%|$##.##"
_CODES = (
    "##/##/20##|20##-##-##|##:##|##:##:##|(###) ###-####|AA-#####|########|A##|No. ####|€#,##"
    "|+## ### ####|##.##.19##|###g|#x|AAA###A#|£##|¥###|##°C|#/#"
)
_AFTER_A_RUN = "", "", "", "，", "。", "、", " "  # noqa: RUF001
_PUNCTUATION = ".,:;()\"'«»“”„。、，：（）「」"  # noqa: RUF001


class Assets(Sampler):
    """Random content, as HTML, for a page whose side is ``side`` pixels.

    Attributes:
        objects: those that the layout has placed on the page.
    """

    def __init__(
        self, seed: str, side: int, photographs: Sequence[Background], icons: dict[str, str]
    ):
        super().__init__(seed)
        self.side, self.photographs, self.icons = side, photographs, icons
        self.objects: list[Outlined] = []
        self.language = self.weighted(corpus.languages())

    def prefer(self, *languages: str) -> None:
        """Switch to one of these languages, if the system has any."""
        self.language = self.choice([x for x in languages if x in corpus.languages()] or ["en"])

    @property
    def direction(self) -> str:
        """As CSS names it."""
        return "rtl" if self.language in corpus.RIGHT_TO_LEFT else "ltr"

    def font(self, *styles: Style) -> str:
        """A CSS font family in one of these styles."""
        family = pick_family(self, self.language, self.choice(styles))
        return f"'{escape(family.replace("'", r'\''))}',sans-serif"

    def _run(self, count: int) -> list[str]:
        words = corpus.words(self.language)
        if len(words) <= count:
            return [latin_word(self) for _ in range(count)]
        start = self.randrange(len(words) - count)
        return words[start : start + count]

    def prose(self, count: int) -> str:
        """About that many words of running text."""
        if self.language in corpus.UNSPACED:
            runs = [run + self.choice(_AFTER_A_RUN) for run in self._run(count)]
            return escape("".join(runs)[: 2 * count].strip())
        if self.language == "th":
            count = count // 3 + 1
        return escape(" ".join(self._run(count)))

    def title(self, most: int = 3, upper: bool | None = None) -> str:
        """A name, heading or label of up to ``most`` words."""
        count = self.randint(1, most)
        if self.language == "en" and corpus.dictionary() and self.chance(0.5):
            text = " ".join(self.choices(corpus.dictionary(), k=count))
        else:
            runs = [run.strip(_PUNCTUATION) for run in self._run(count + 4)]
            text = " ".join([run[:14] for run in runs if run[:1].isalnum()][:count]) or self.code()
        if self.language in corpus.UNSPACED:
            text = text.replace(" ", "")[: 2 * count + self.randint(0, 2)]
        if upper is None:
            upper = self.chance(0.25)
        return escape(text.upper() if upper else self.choice([text.title(), text.capitalize()]))

    def filled(self, patterns: str) -> str:
        """One of the patterns between bars, with a digit for each # and a capital for each A."""
        pools = {"#": digits, "A": ascii_uppercase}
        return re.sub("[#A]", lambda m: self.choice(pools[m[0]]), self.choice(patterns.split("|")))

    def amount_pattern(self) -> str:
        """A pattern for a column of numbers."""
        return self.choice([_AMOUNTS, "#", "#|##|-#", *_AMOUNTS.split("|")])

    def code(self) -> str:
        """A date, time, price, telephone number or reference."""
        return self.filled(_CODES)
