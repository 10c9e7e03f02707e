"""SetDroid's rule II: after a change of language, a screen is in that language (section 4.1.2).

Departure: the paper guesses the language of each text. Here the APK's resources tell: a sentence counts only if the
app has it in some other language, and shows it among sentences that it did translate.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from droidsweep.apk.resources import Resources
from droidsweep.execute.oracle import Evidence
from droidsweep.flows.naming import pattern
from droidsweep.flows.variables import literal
from droidsweep.flows.writing import command
from droidsweep.gui import actions as a
from droidsweep.gui.trace import Trace
from droidsweep.gui.tree import Flag
from droidsweep.gui.wording import quoted, short_name
from droidsweep.screens.reader import Reader

_SHORTEST = 3  # words; shorter texts are often the same in two languages
_LEAST_TRANSLATED = 3  # texts on the screen


class Translations:
    def __init__(self, table: Resources) -> None:
        defaults = {name: text.strip() for is_translation, name, text in table.strings if not is_translation}
        others = [(name, text.strip()) for is_translation, name, text in table.strings if is_translation]
        self._translated = {text for _, text in others} - set(defaults.values())
        self._sentences = {defaults[name] for name, text in others if defaults.get(name, text) != text}
        self._sentences -= {text for text in self._sentences if len(text.split()) < _SHORTEST}

    def left_out(self, trace: Trace, read: Reader) -> Iterator[tuple[int, str, str]]:
        """For each screen: how many of its sentences are in the default language, the locale, and the first of them."""
        for seq, locale in _in_other_languages(trace):
            screen = read(trace.steps[seq].after)
            texts = [w.text for at, w in enumerate(screen.tree) if not (screen.is_data(at) or w.has(Flag.EDITABLE))]
            sentences = [text for text in texts if text in self._sentences]
            if sentences and len(self._translated.intersection(texts)) >= _LEAST_TRANSLATED:
                yield len(sentences), locale, sentences[0]


def _in_other_languages(trace: Trace) -> Iterator[tuple[int, str]]:
    locale = ""
    for seq, step in enumerate(trace.steps):
        locale = step.action.locale if isinstance(step.action, a.SetLocale) else locale
        if locale and step.after.tree and not step.after.tree.foreign:
            yield seq, locale


@dataclass(frozen=True)
class Untranslated:
    locale: str
    sentence: str

    def check(self, trace: Trace) -> Evidence | None:
        for seq, locale in _in_other_languages(trace):
            seen = trace.steps[seq].after
            for position, widget in enumerate(seen.tree or ()):
                if (locale, widget.text) == (self.locale, self.sentence):
                    return Evidence(
                        trace.until(seq),
                        f"In {locale}, {short_name(seen.activity or '')} is only partly translated",
                        "functional",
                        "minor",
                        f"It shows {quoted(self.sentence)}, which the app has translated into other languages.",
                        assertion=command("assertNotVisible", literal(pattern(self.sentence), {})),
                        position=position,
                    )
        return None
