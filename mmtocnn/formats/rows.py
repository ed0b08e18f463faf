"""Lines of numbers and then text, as tools write them and as spreadsheets save them again."""

import re
from typing import NamedTuple

from mmtocnn.formats.label_files import LabelFile

NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"

# 1,250 could be a thousand and more, so it is not taken for a decimal.
_ANY_NUMBER = rf"(?![1-9],[0-9]{{3}}\b)[-+]?[0-9]+,[0-9]+(?:[eE][-+]?[0-9]+)?|{NUMBER}"
_FIRST_GAP = re.compile(rf'"?(?:{_ANY_NUMBER}|[0-9,]{{5}})"? *([;\t])|"?(?:{NUMBER})"? +[^ ,]')
_CELLS = {
    ",": re.compile(rf'\s*(?:({NUMBER})|"({_ANY_NUMBER})")\s*(?:,|$)'),
    ";": re.compile(rf'\s*(?:({_ANY_NUMBER})|"({_ANY_NUMBER})")\s*(?:;|$)'),
    " ": re.compile(rf'(?:({_ANY_NUMBER})|"({_ANY_NUMBER})")(?:,?\s+|,?$)'),
}
_ONE_CELL = re.compile(rf'"({NUMBER}(?:[,; \t]+{NUMBER}){{3}}(?:[^"]|"")*)"[,;]*')
_GAP = r'[\s,;"]+'
_X, _Y = r"(x[ _]?(\d|min|max)?|left|right)", r"(y[ _]?(\d|min|max)?|top|bottom)"
_HEADER = re.compile(rf'["#\s]*(({_X}{_GAP}{_Y}({_GAP}|$)){{2}}|index{_GAP}difficult)', re.I)
_TEXT_COLUMN = re.compile(r"\b(text|transcription|word|label)\b", re.I)
_TITLE_ROWS = 5


class Row(NamedTuple):
    """One line: the numbers that start it, and where in the line each one ends."""

    place: str
    line: str
    separator: str
    numbers: list[float]
    ends: list[int]

    def after(self, count: int) -> str:
        """What follows so many numbers."""
        return self.line[self.ends[count] :].strip()

    def first(self, count: int, what: str = "numbers") -> list[float]:
        """So many numbers, or a ValueError that shows what stands in the way."""
        found = len(self.numbers)
        if found < count:
            rest = self.after(found)
            then = f", then {rest[:40]!r}" if rest else ""
            raise ValueError(f"expected {count} {what}, found {found}{then}")
        return self.numbers[:count]

    def only_numbers(self) -> list[float]:
        """The numbers, or a ValueError if the line holds more."""
        if rest := self.after(len(self.numbers)).strip(",;"):
            raise ValueError(f"expected a number, found {rest[:40]!r}")
        return self.numbers


def rows_of(file: LabelFile, most: int | None = None) -> list[Row]:
    """A file's rows, or its first few, without empty ones and without a header and its title."""
    lines = [(place, line) for place, line in file.lines()[:most] if line.strip(',;"\t ')]
    start, header = 0, ""
    for index, (_, line) in enumerate(lines[:_TITLE_ROWS]):
        if len(_row("", line).numbers) >= 4:
            break
        if _HEADER.match(line) or line.lower().startswith("sep="):
            start, header = index + 1, line
    places, texts = [place for place, _ in lines[start:]], [line for _, line in lines[start:]]
    for mark in ",;\t":
        texts = _without_spare_columns(texts, header, mark, file.suffix == ".csv")
    return list(map(_row, places, texts))


def first_rows(file: LabelFile) -> list[Row]:
    """Enough rows to tell a format by."""
    return rows_of(file, 2 * _TITLE_ROWS)


def unquoted(text: str) -> str:
    """A transcription without the quotes of ICDAR's script or of a spreadsheet."""
    if len(text) < 2 or not text[0] == text[-1] == '"':
        return text
    return re.sub(r'\\(["\\])|"(")', r"\1\2", text[1:-1])


def _without_spare_columns(lines: list[str], header: str, mark: str, csv: bool) -> list[str]:
    """The lines without the columns that follow the text, if ``mark`` is their separator."""
    if not lines or lines[0].count(mark) < 4:
        return lines
    if text_column := _TEXT_COLUMN.search(header):
        return [line.rsplit(mark, header.count(mark, text_column.end()))[0] for line in lines]
    # A spreadsheet pads every row to the length of the longest.
    padded = csv and len({line.count(mark) for line in lines}) == 1
    if len(lines) > 1 and (padded or all(line.endswith(mark) for line in lines)):
        return [line.rstrip(mark) for line in lines]
    return lines


def _row(place: str, line: str) -> Row:
    if whole := _ONE_CELL.fullmatch(line):  # a sheet that took the line for one cell
        line = whole[1].replace('""', '"')
    gap = _FIRST_GAP.match(line)
    separator = (gap[1] or " ") if gap else ","
    cells = _CELLS.get(separator, _CELLS[" "])
    numbers: list[float] = []
    ends = [0]
    # Past the eighth, quotes mark a number as text, unless every cell has them.
    while (cell := cells.match(line, ends[-1])) and (cell[1] or len(numbers) < 8 or line[0] == '"'):
        numbers.append(float((cell[1] or cell[2]).replace(",", ".")))
        ends.append(cell.end())
    return Row(place, line, separator, numbers, ends)
