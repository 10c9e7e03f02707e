"""The templates, which the static report and the live pages share."""

import functools
import re

import jinja2

from droidsweep.gui.wording import short_name
from droidsweep.history import outcome as o
from droidsweep.report import words
from droidsweep.report.widgets import lines_of


@functools.cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.PackageLoader("droidsweep.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters |= {
        "number": "{:,}".format,
        "sentence": lambda text: text[:1].upper() + text[1:].removesuffix(".") + ".",
        "humps": re.compile(r"(?<=[a-z])(?=[A-Z])").split,
        "short_name": short_name,
        "record": o.record_of,
        "label": words.label_of,
        "remarks": words.remarks_on,
        "standing": words.standing,
        "lines": lines_of,
        "plural": words.PLURALS.get,
    }
    return made
