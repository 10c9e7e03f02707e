import csv
import os
import random
import shutil
import struct
import zipfile
from pathlib import Path

import pytest

from droidsweep.apk import archive
from droidsweep.apk.app import IntentFilter
from droidsweep.apk.load import load_app
from droidsweep.apk.manifest import example_path
from droidsweep.base.errors import BadInput
from tests.support.apk_builder import NO_AAPT, link_resources

SAMPLE = Path(__file__).parents[2] / "data" / "sample" / "sample.apk"
DEX = zipfile.ZipFile(SAMPLE).read("classes.dex")
ICON = """<intent-filter><action android:name="android.intent.action.MAIN"/>
<category android:name="android.intent.category.LAUNCHER"/></intent-filter>"""
MAIN = f'<activity android:name=".Main">{ICON}</activity>'


@pytest.fixture
def make(tmp_path):
    """Makes an APK from the inside of its <application>, with the sample's code."""
    if not shutil.which("aapt"):
        pytest.skip(NO_AAPT)

    def make(application=MAIN, name="app.apk", *, root='package="a.b"', files=None, values=None):
        source, apk = tmp_path / "sources" / name, tmp_path / name
        source.mkdir(parents=True)
        apk.parent.mkdir(exist_ok=True)
        (source / "AndroidManifest.xml").write_text(
            f'<manifest xmlns:android="http://schemas.android.com/apk/res/android" {root}>'
            f"<application>{application}</application></manifest>"
        )
        for folder, text in (values or {}).items():
            (source / "res" / folder).mkdir(parents=True)
            (source / "res" / folder / "values.xml").write_text(f"<resources>{text}</resources>")
        link_resources(source, apk)
        return pack(apk, {"classes.dex": DEX} if files is None else files)

    return make


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    return lambda: monkeypatch.setenv("DROIDSWEEP_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def splits(make, own_cache):
    required = '<meta-data android:name="com.android.vending.splits.required" android:value="true"/>'
    base = make(MAIN + required, "set/z-base.APK")
    abi = make("", "set/abi.apk", root='package="a.b" split="config.x86_64"', files={"lib/x86_64/libown.so": b""})
    feature = make('<activity android:name=".Extra"/>', "set/feature.apk", root='package="a.b" split="extra"')
    own_cache()
    return base, abi, feature


def pack(path, files):
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as packed:
        for name, content in files.items():
            packed.writestr(name, content.read_bytes() if isinstance(content, Path) else content)
    return path


def refused(path, cause):
    with pytest.raises(BadInput, match=cause) as refusal:
        load_app(path)
    assert "\n" not in str(refusal.value) and "; " in str(refusal.value) and path.name in str(refusal.value)


def test_the_sample(capfd):
    app = load_app(SAMPLE)
    assert (app.package, app.version, app.label, app.min_sdk, app.target_sdk) == (
        "com.example.pantry",
        "1.0",
        "Pantry",
        24,
        35,
    )
    assert (app.launcher, app.uses_play_services) == ("com.example.pantry.PantryActivity", False)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"<html>Not found</html>", "is not an APK"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (SAMPLE.read_bytes()[:20_000], "truncated"),
        (SAMPLE.read_bytes().replace(b"dex\n0", b"dex\n9"), "damaged"),
    ],
    ids=["empty", "html", "lfs", "truncated", "flipped"],
)
def test_a_file_that_is_no_whole_zip(tmp_path, content, cause):
    (tmp_path / "app.apk").write_bytes(content)
    refused(tmp_path / "app.apk", cause)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"word/document.xml": b""}, "no AndroidManifest.xml"),
        ({"AndroidManifest.xml": b"<manifest/>"}, "uncompiled manifest"),
        ({"AndroidManifest.xml": b"\3\0\10\0 nonsense"}, "manifest .* is damaged"),
        ({"AndroidManifest.xml": bytes(9 << 20)}, "over the limit"),
    ],
)
def test_a_zip_that_is_no_apk(tmp_path, files, cause):
    refused(pack(tmp_path / "app.apk", files), cause)


def test_a_path_that_is_no_file(tmp_path):
    refused(tmp_path / "gone.apk", "No such file")
    refused(tmp_path, "holds no APK")
    os.mkfifo(tmp_path / "pipe")
    refused(tmp_path / "pipe", "not a regular file")


def test_random_damage_is_bad_input_or_harmless(tmp_path):
    rng, outcomes = random.Random(1), set()
    members = {
        name: zipfile.ZipFile(SAMPLE).read(name) for name in ("AndroidManifest.xml", "resources.arsc", "classes.dex")
    }

    def spoil(data):
        spoilt = bytearray(data)
        for _ in range(3):
            spoilt[rng.randrange(-min(len(data), 2000), min(len(data), 3000))] = rng.randrange(256)
        return bytes(spoilt)

    for index in range(200):
        path, victim = tmp_path / f"{index}.apk", rng.choice([*members, None])
        pack(path, {name: spoil(data) if name == victim else data for name, data in members.items()})
        if victim is None:
            path.write_bytes(spoil(path.read_bytes()))
        try:
            outcomes.add(type(load_app(path)).__name__)
        except BadInput:
            outcomes.add("refused")
    assert outcomes == {"App", "refused"}


def test_code_must_be_there_and_whole(make):
    refused(make(files={}), "no classes.dex")
    refused(make(name="cut.apk", files={"classes.dex": DEX, "classes2.dex": DEX[:-9]}), "classes2.dex .* is damaged")


def test_there_must_be_an_enabled_launcher(make):
    refused(make('<activity android:name=".Main"/>'), "no launchable activity")
    refused(make(MAIN.replace(">", ' android:enabled="false">', 1), "off.apk"), "a.b.Main is disabled")


def test_an_alias_launches_and_resources_decide_which(make):
    aliases = "".join(
        f'<activity-alias android:name="{name}" android:targetActivity=".Main" android:enabled="@bool/{name}">'
        f"{ICON}</activity-alias>"
        for name in ("old", "recent")
    )
    values = {
        "values": '<bool name="old">true</bool><bool name="recent">false</bool>',
        "values-v21": '<bool name="old">false</bool><bool name="recent">true</bool>',
    }
    app = load_app(make(f'<activity android:name="Main"/>{aliases}', values=values))
    assert (app.launcher, app.activities, app.components[-1].alias_of) == ("a.b.recent", ("a.b.Main",), "a.b.Main")


def test_intent_filters(make):
    link = """<intent-filter><action android:name="VIEW"/><data android:scheme="https" android:host="@string/host"/>
    <data android:pathPrefix="/a"/><data android:pathPattern="/b/.*"/></intent-filter>"""
    app = load_app(
        make(
            f'{MAIN}<receiver android:name="c.D">{link}</receiver><service android:name=".E"/>',
            values={"values": '<string name="host">a.test</string>'},
        )
    )
    _, receiver, service = app.components
    assert receiver.filters == (IntentFilter(("VIEW",), (), ("https",), ("a.test",), ("/a", "/b/a")),)
    assert (receiver.name, receiver.exported, service.exported) == ("c.D", True, False)


@pytest.mark.parametrize(
    ("pattern", "path"), [(r".*\.pdf", "/a.pdf"), ("/u/.*/x", "/u/a/x"), (".*/feed", "/feed"), (r"/ab*\*", "/ab*")]
)
def test_a_path_for_a_pattern(pattern, path):
    assert example_path(pattern) == path


def calling(owner, method):
    """The smallest dex that refers to one method."""
    tables = struct.pack("<III", 0x84, 0x86 + len(owner), 0) + struct.pack("<HHI", 0, 0, 1)
    body = tables + b"".join(bytes([len(text)]) + text + b"\0" for text in (owner, method))
    header = bytearray(b"dex\n035\0".ljust(0x70, b"\0"))
    for offset, values in (32, (0x70 + len(body), 0x70)), (56, (2, 0x70)), (64, (1, 0x78)), (88, (1, 0x7C)):
        struct.pack_into("<II", header, offset, *values)
    return bytes(header) + body


@pytest.mark.parametrize(
    ("files", "engine", "libraries", "shows_pages"),
    [
        ({"lib/x86/libandroidx.graphics.path.so": b"", "lib/x86/libdatastore_shared_counter.so": b""}, "", (), False),
        ({"lib/x86/libown.so": b""}, "", (("x86", "libown.so"),), False),
        ({"assets/flutter_assets/a": b""}, "Flutter", (), False),
        ({"assets/index.android.bundle": b""}, "React Native", (), False),
        ({"lib/x86/libunity.so": b""}, "Unity", (("x86", "libunity.so"),), False),
        ({"classes2.dex": calling(b"Landroid/webkit/WebView;", b"loadUrl")}, "", (), True),
        ({"classes2.dex": calling(b"Landroid/webkit/WebView;", b"findAddress")}, "", (), False),
    ],
)
def test_what_an_app_is_built_with(tmp_path, files, engine, libraries, shows_pages):
    app = load_app(pack(Path(shutil.copy(SAMPLE, tmp_path)), files))
    assert (app.engine, app.libraries, app.shows_pages) == (engine, libraries, shows_pages)


def test_an_encrypted_apk_is_refused(tmp_path):
    data = bytearray(SAMPLE.read_bytes())
    data[data.rindex(b"classes.dex") - 46 + 8] |= 1  # the flags of its entry in the central directory
    (apk := tmp_path / "locked.apk").write_bytes(data)
    refused(apk, "is encrypted")


def test_play_services(make):
    marker = '<meta-data android:name="com.google.android.gms.version" android:value="1"/>'
    assert load_app(make(MAIN + marker)).uses_play_services


def test_splits_are_the_same_app_however_they_are_packed(splits, tmp_path):
    base, abi, feature = splits
    loose = load_app(base.parent)
    assert loose.apks == splits and loose.activities == ("a.b.Main", "a.b.Extra") and loose.libraries
    xapk = {"manifest.json": "{}", "a.b.apk": base, "1.apk": feature, "2.apk": abi, "__MACOSX/._1.apk": "x"}
    apks = {f"splits/{apk.stem}.apk": apk for apk in splits}
    apks |= {"toc.pb": "", "splits/z-base_2.apk": base, "standalones/standalone-x86.apk": SAMPLE}
    for name, files in ("app.XAPK", xapk), ("app.apks", apks):
        packed = load_app(pack(tmp_path / name, files))
        assert packed.sha256 == loose.sha256
        assert [apk.read_bytes() for apk in packed.apks] == [apk.read_bytes() for apk in splits]


def test_splits_that_do_not_make_one_app(make, splits):
    base, abi, _ = splits
    refused(base, "cannot run without its splits")
    refused(abi, "only a split")
    refused(SAMPLE.parent, "more than one app")
    shutil.copy(SAMPLE, base)
    refused(base.parent, "split of another app")


def test_a_set_cannot_write_outside_the_cache(tmp_path, own_cache):
    own_cache()
    app = load_app(pack(tmp_path / "app.xapk", {"../../../escaped.apk": SAMPLE}))
    assert list(tmp_path.rglob("*.apk")) == list(app.apks) and app.apks[0].is_relative_to(tmp_path / "cache" / "splits")


def test_a_bad_set_is_refused_under_its_own_name(tmp_path, own_cache, monkeypatch):
    own_cache()
    refused(pack(tmp_path / "bomb.xapk", {"a.apk": bytes(5 << 20)}), "over 50 times")
    assert not list(tmp_path.rglob("*.apk"))
    refused(pack(tmp_path / "cut.xapk", {"a.apk": SAMPLE.read_bytes()[:999]}), "a.apk in .* is truncated")
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1000)
    refused(SAMPLE, "over the limits")


def test_a_bundle_goes_through_bundletool(tmp_path, own_cache, monkeypatch):
    own_cache()
    bundle = pack(tmp_path / "my app.aab", {"BundleConfig.pb": ""})
    converted = pack(tmp_path / "converted", {"toc.pb": "", "universal.apk": SAMPLE})
    copy, tool = shutil.which("cp"), tmp_path / "bundletool"
    monkeypatch.setenv("PATH", str(tmp_path))
    refused(bundle, "run `bundletool build-apks --mode=universal '--bundle=.*my app.aab' '--output=.*my app.apks'`")
    tool.write_text("#!/bin/sh\necho 'Error: no good' >&2; exit 1")
    tool.chmod(0o755)
    refused(bundle, "Error: no good")
    tool.write_text(f'#!/bin/sh\n{copy} "{converted}" "${{4#--output=}}"')
    assert load_app(bundle).sha256 == load_app(SAMPLE).sha256


def test_real_apps_agree_with_their_catalogue():
    if not (os.environ.get("DROIDSWEEP_APKS") and os.environ.get("DROIDSWEEP_CATALOGUE")):
        pytest.skip("optional data: set DROIDSWEEP_APKS and DROIDSWEEP_CATALOGUE")
    with Path(os.environ["DROIDSWEEP_CATALOGUE"]).open(encoding="utf-8") as file:
        rows = {row["file"]: row for row in csv.DictReader(file, delimiter="\t")}
    apks = [path for path in Path(os.environ["DROIDSWEEP_APKS"]).iterdir() if path.name in rows]
    assert apks
    for path in apks:
        app, row = load_app(path), rows[path.name]
        assert (app.package, app.version, app.sha256) == (row["package"], row["version"], row["sha256"])
        assert row["target_sdk"] in (str(app.target_sdk), "unset")


def test_the_apps_own_launcher_wins_over_leakcanarys():
    assert load_app(Path(__file__).parents[1] / "cases/library-launcher.apk").launcher == "org.example.ferry.Main"


@pytest.mark.parametrize(
    ("package", "library"),
    [
        ("org.example.ferry", 'android:name="com.tools.Inspector"'),
        ("org.example.ferry.debug", 'android:name="org.example.tools.Inspector"'),
        ("com.brand.boats", 'android:name="com.tools.Inspector" android:taskAffinity="com.tools"'),
        ("com.brand.boats", 'android:name="leakcanary.internal.activity.LeakActivity"'),
    ],
)
def test_the_apps_own_launcher_wins_over_a_librarys(make, package, library):
    own = MAIN.replace(".Main", "org.example.ferry.Main")
    apk = make(f"<activity {library}>{ICON}</activity>{own}{own.replace('Main', 'Later')}", root=f'package="{package}"')
    assert load_app(apk).launcher == "org.example.ferry.Main"


def test_a_member_600_folders_deep_is_refused(make):
    refused(make(files={"classes.dex": DEX, "assets/" + "a/" * 600 + "b": b""}), "limit of 100 folders")
