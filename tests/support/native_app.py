"""The app `stores`, with the real Android builds of four libraries that keep data in native code."""

import tomllib
import zipfile
from pathlib import Path, PurePosixPath

from droidsweep.base import cache
from droidsweep.device.embedded import maven, maven_settings
from droidsweep.device.embedded.pins import Artifact
from tests.support.apk_builder import app_or_skip

_PINS = Path(__file__).parents[1] / "apps" / "stores" / "libraries.toml"
# SQLCipher implements these, which only Google's repository has.
_INTERFACES = ("SupportSQLiteDatabase", "SupportSQLiteOpenHelper", "SupportSQLiteProgram", "SupportSQLiteStatement")


def native_app():
    folder = cache.entry("test-libraries", cache.key_of(map(cache.file_sha256, (_PINS, Path(__file__)))), _fetch)
    empty = {f"{name}.java": f"package androidx.sqlite.db; public interface {name} {{}}" for name in _INTERFACES}
    jars = sorted(folder.glob("*.jar"))
    return app_or_skip("stores", generated=empty, libraries=jars, aapt_options=(str(folder / "files"),))


def _fetch(folder):
    files = {"arm64-v8a/libarm.so": b"", "x86_64/libdamaged.so": b"\x7fELF"}
    for coordinates, pin in tomllib.loads(_PINS.read_text()).items():
        artifact = Artifact(coordinates, **pin)
        maven.fetch(artifact, target := folder / artifact.file_name, maven_settings.load_settings(), lambda _: None)
        with zipfile.ZipFile(target) as archive:
            for name in map(PurePosixPath, archive.namelist()):
                if name.match("jni/x86_64/*.so") or name.match("Linux-Android/x86_64/*.so"):
                    files[f"x86_64/{name.name}"] = archive.read(str(name))
            if target.suffix == ".aar":
                target.with_suffix(".jar").write_bytes(archive.read("classes.jar"))
    files["x86_64/liblacking.so"] = files["x86_64/libmmkv.so"].replace(
        b"__system_property_get", b"AAssetManager_openDir"
    )
    for name, data in files.items():
        (path := folder / "files" / "lib" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
