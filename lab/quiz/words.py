"""Made-up names and things for our questions, and ways to put numbers into a sentence."""

from collections.abc import Iterable


def _each(words: str) -> tuple[str, ...]:
    return tuple(words.split())


NAMES = _each("Ada Alan Amir Bea Chen Dara Emil Femi Grace Hana Ivan Kofi Lena Mei Omar Priya")
FOODS = _each(
    "apples beans bread butter carrots cheese coffee eggs figs flour garlic honey jam lemons milk "
    "nuts olives onions pasta pears rice salt soup sugar tea tomatoes"
)
CITIES = _each("Accra Cairo Delhi Dublin Hanoi Kyoto Lagos Lima Madrid Oslo Paris Quito Rome Seoul")
DAYS = _each("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")


def listed(items: Iterable[object]) -> str:
    """Such as "1, 2 and 5"."""
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last


def added(numbers: Iterable[int]) -> str:
    """Such as "1,000 + 200 = 1,200"."""
    parts = list(numbers)
    return f"{' + '.join(f'{part:,}' for part in parts)} = {sum(parts):,}"
