"""The step of a wheel's build that compiles the Java. pyproject.toml names it; it is not itself installed."""

import shutil
import sys
from pathlib import Path
from typing import get_args

from setuptools.command.build_py import build_py
from setuptools.errors import ExecError

STAGES = Path(__file__).parent


class BuildWithJava(build_py):
    def run(self) -> None:
        super().run()
        if not self.editable_mode:  # an editable install compiles on first use
            self._add_jars()

    def get_source_files(self) -> list[str]:
        """What a source distribution holds."""
        java = [path for path in STAGES.glob("java/*/src/main/**/*") if path.is_file()]
        own = [path.relative_to(STAGES.parent).as_posix() for path in (Path(__file__), *java)]
        return [*super().get_source_files(), *own]

    def _add_jars(self) -> None:
        sys.path.insert(0, str(STAGES))
        from droidsweep.base.errors import DroidsweepError
        from droidsweep.device.embedded import java_modules, jdk

        folder = Path(self.build_lib, jdk.SHIPPED_JARS.relative_to(STAGES))
        folder.mkdir(exist_ok=True)
        try:
            for module in get_args(java_modules.Module):
                shutil.copyfile(java_modules.jar(module), folder / f"{module}.jar")
        except DroidsweepError as error:
            raise ExecError(f"cannot compile droidsweep's Java: {error}") from error
