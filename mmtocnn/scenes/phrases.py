"""Made-up words: a detector needs their shapes, and not their sense."""

from random import Random
from string import ascii_uppercase, digits

_ONSETS = [*"bcdfghjklmnprstvwlmnrst", "", "", "", "th", "ch", "st", "pr", "qu", "sh", "gr", "y"]
_VOWELS = [*"aeiouaeioe", "ea", "ou", "io"]
_CODAS = [*"nrstldmgxkpy", "ng", "nt", "ll", *[""] * 9]
# GB 2312's first level: the 3,755 commonest characters, less its last, short row.
_HANZI = bytes(
    byte for row in range(0xB0, 0xD7) for cell in range(0xA1, 0xFF) for byte in (row, cell)
).decode("gb2312")
_NUMBERS = "# ## ### #### ##.## #,### ##:## ##-##-#### ###-#### ######## $#.## ##% ##/##/## A#"
_MARKED = "{}-{} {}-{} {}'s ({}) {}/{} {}: {}; {}? {}! www.{}.com {}@{}.org {}({}) {}={} {}&{}"
_PLATES = ("AA##AAA", "AAA ###", "A #####", "#AAA###", "AA-###-AA", "AA ## AA ####", "AAA-####")


def latin_word(rng: Random) -> str:
    """A pronounceable word in lower case, or now and then a number."""
    if rng.random() < 0.07:
        return number(rng)
    if rng.random() < 0.07:
        return rng.choice(_MARKED.split()).format(_spoken(rng, 2), _spoken(rng, 2))
    return _spoken(rng, 4)


def _spoken(rng: Random, most: int) -> str:
    syllables = rng.choices(range(1, most + 1), (10, 8, 3, 1)[:most])[0]
    return "".join(rng.choice(p) for _ in range(syllables) for p in (_ONSETS, _VOWELS, _CODAS))


def chinese_word(rng: Random, longest: int) -> str:
    """A run of characters between spaces."""
    return "".join(rng.choices(_HANZI, k=rng.randint(2, longest)))


def number(rng: Random) -> str:
    """A count, price, time, date or telephone number."""
    return _filled(rng, rng.choice(_NUMBERS.split()))


def plate(rng: Random) -> list[str]:
    """The words of a licence plate."""
    return _filled(rng, rng.choice(_PLATES)).split()


def title(rng: Random, chinese: bool, most: int = 4) -> list[str]:
    """The words of a name, heading or label."""
    if chinese:
        words = [chinese_word(rng, 2 + 2 * most)]
        if most > 1 and rng.random() < 0.25:
            other = rng.choice([number(rng), chinese_word(rng, 4), latin_word(rng).upper()])
            words.insert(rng.randrange(2), other)
        return words
    case = rng.choices((str.upper, str.title, str.lower), (5, 4, 1))[0]
    return [case(latin_word(rng)) for _ in range(rng.randint(1, most))]


def _filled(rng: Random, pattern: str) -> str:
    return "".join(rng.choice({"#": digits, "A": ascii_uppercase}.get(c, c)) for c in pattern)
