"""A made-up lease of twelve pages, each a message from Ada. Only their lengths matter."""

CLAUSES = (
    "The tenant must pay the rent on the first day of each month. The landlord will keep the roof "
    "and the drains in good order. The tenant may not keep a dog, a cat or any other animal in "
    "the flat. Either party may end this lease by giving notice in writing. "
)
CHARACTERS = (5434, 3733, 4013, 2853, 3573, 3373, 3413, 2933, 3573, 3293, 3293, 3093)


def padded(opening: str, filler: str, characters: int) -> str:
    """`opening`, then as much of `filler`, over and over, as makes this many characters."""
    return (opening + filler * (characters // len(filler) + 1))[:characters]


def legalese(tokens: int) -> str:
    """Text that `count_tokens` puts at exactly this size."""
    return padded("", CLAUSES, 4 * tokens)


PAGES = tuple(
    padded(f"Page {number}. Anything to worry about? ", CLAUSES, characters)
    for number, characters in enumerate(CHARACTERS, 1)
)
