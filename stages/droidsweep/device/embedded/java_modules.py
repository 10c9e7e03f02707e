"""The jars of droidsweep's own Java. A wheel ships them; in a clone they are compiled from stages/java on first use."""

import shutil
from pathlib import Path
from typing import Literal

from droidsweep.base import cache
from droidsweep.device.embedded import jars
from droidsweep.device.embedded.jdk import SHIPPED_JARS, compile_java

Module = Literal["host", "translator", "rewriter", "gate"]

SOURCES = Path(__file__).parents[3] / "java"
COMPILE_API = 35  # the host reaches what only older levels have by reflection


def jar(module: Module) -> Path:
    """The module's jar in the cache. Its path changes when its content does, so the path can be part of a key."""
    if not SHIPPED_JARS.is_dir():
        main = SOURCES / module / "src" / "main"
        return compile_java(main / "java", libraries(module), resources=main / "resources")
    shipped = SHIPPED_JARS / f"{module}.jar"
    key = cache.key_of([module, cache.file_sha256(shipped)])
    return cache.entry("java", key, lambda folder: shutil.copy(shipped, folder)) / shipped.name


def libraries(module: Module) -> list[Path]:
    """What the module is compiled against."""
    match module:
        case "host":
            return [jars.framework(COMPILE_API).plain, *jars.libraries("web"), *jars.libraries("host")]
        case "translator":
            return jars.libraries("translator")
        case "rewriter":
            return [*jars.libraries("translator"), *jars.libraries("r8")]
        case "gate":
            return []
