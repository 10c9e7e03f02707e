import shutil
import subprocess
import sys
import zipfile

from tests.support.command import ROOT


def test_the_wheel_has_every_file_of_the_package_and_the_sample(tmp_path):
    source = tmp_path / "source"
    for folder in "stages/droidsweep", "data/sample":
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, source)
    wanted = {path.relative_to(source / "stages").as_posix() for path in source.glob("stages/**/*") if path.is_file()}

    build = f"from setuptools import build_meta; build_meta.build_wheel({str(tmp_path)!r})"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    names = zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist()
    assert wanted - set(names) == set()
    sample = {name.rpartition("/")[2] for name in names if "/droidsweep-sample/" in name}
    assert sample >= {"sample.apk", "sample-fixed.apk", "planted.toml"}
