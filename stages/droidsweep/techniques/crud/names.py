"""What is typed into items. Each name starts with a word that no app uses, by which the item is known on any screen."""

# The first three sort next to each other, so that a long list shows them together.
WORDS = ("Saiga", "Serow", "Sitatunga", "Binturong", "Vaquita", "Gerenuk", "Markhor", "Colugo", "Jerboa", "Kakapo")
# What follows the word in a name that trips up SQL, file names, CSV, markup, format strings or encodings.
AWKWARD = ("'s", " a/b", ' "x", y; z|w', " 5% <b> & \\", " żółć 漢字 \U0001f600")


def word_in(text: str) -> str | None:
    return next((word for word in WORDS if holds(text, word)), None)


def holds(text: str, word: str) -> bool:
    return word.casefold() in text.casefold()


def around(text: str) -> tuple[str, str]:
    """What a field has before an item's word and after it, such as a date or a file's extension."""
    word = word_in(text)
    start = text.lower().find(word.lower()) if word else -1
    return (text[:start], text[start + len(word) :]) if word and start >= 0 else ("", "")


def detail(word: str, number: int) -> str:
    """For another field of the item with that word. It does not hold the word."""
    return f"{word[::-1].title()}{'abcdefghij'[number % 10]}"


def query(word: str) -> str:
    """To search for. It lacks the last letter, so the whole word on a screen is a result and no echo."""
    return word[:-1]
