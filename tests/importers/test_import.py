import gzip
import io
import json
import shutil
import tarfile

import pytest
from PIL import Image
from typer.testing import CliRunner

from droidsweep.cli.app import app
from droidsweep.importers import files
from tests.support.sweeps import query

PACKAGE = "org.example.shop"
DUMP = f"""<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy rotation="0">
  <node class="android.widget.Button" package="{PACKAGE}" text="Größe 字" bounds="[0,0][90,90]" />
</hierarchy>
"""
LOG = f"""01-02 03:04:05.678  901  901 E AndroidRuntime: FATAL EXCEPTION: main
01-02 03:04:05.678  901  901 E AndroidRuntime: Process: {PACKAGE}, PID: 901
01-02 03:04:05.678  901  901 E AndroidRuntime: java.lang.IllegalStateException: größe
01-02 03:04:05.678  901  901 E AndroidRuntime: \tat {PACKAGE}.Cart.pay(Cart.java:7)
"""


def view(number, parent, text=None, **more):
    fields = {"temp_id": number, "parent": parent, "view_str": f"v{number}", "package": PACKAGE, "text": text}
    return fields | {"class": "android.widget.Button", "clickable": True, "bounds": [[0, 0], [90, 90]]} | more


def write_run(folder):
    """The cart is seen once while it loads, with no file, and later turns into the receipt by itself."""
    states = {
        "home": [
            view(0, -1),
            view(1, 0, "Sale"),
            view(2, 0, "Cart"),
            view(3, 1, "half an emoji \ud83d", visible=False),
        ],
        "cart": [view(0, -1), view(1, 0, "Code", editable=True)],
        "receipt": [view(0, -1), view(1, 0, "Thanks")],
        "unvisited": [view(0, -1, "Help")],
    }
    events = [
        ("launcher", {"event_type": "intent", "intent": f"am start {PACKAGE}/.Home"}, "home"),
        ("home", {"event_type": "touch", "view": states["home"][2]}, "loading"),
        ("cart", {"event_type": "set_text", "view": states["cart"][1], "text": "X1"}, "cart"),
        ("receipt", {"event_type": "spawn"}, "receipt"),
        ("receipt", {"event_type": "kill_app"}, "launcher"),
    ]
    (folder / "states").mkdir(parents=True)
    (folder / "events").mkdir()
    for number, (name, views) in enumerate(states.items()):
        state = {"state_str": name, "foreground_activity": f"{PACKAGE}/.{name.title()}", "views": views}
        (folder / f"states/state_{number}.json").write_text(json.dumps(state, indent=1))
    for number, (start, event, stop) in enumerate(events, 8):  # 10 must sort after 9
        record = {"event": event, "start_state": start, "stop_state": stop, "event_str": "SomeEvent()"}
        (folder / f"events/event_{number}.json").write_text(json.dumps(record, indent=1))
    Image.new("RGB", (4, 4)).save(folder / "states/screen_0.jpg")
    (folder / "utg.js").write_text("var utg = \n" + json.dumps({"app_package": PACKAGE, "device_sdk_version": 30}))
    (folder / f"dumpsys_package_{PACKAGE}.txt").write_text("    versionName=2.1\n")
    (folder / "logcat.txt").write_text(LOG)
    (folder / "window.xml").write_text(DUMP)
    return folder


@pytest.fixture
def folder(tmp_path):
    return write_run(tmp_path / "run")


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


def run(store, *words):
    return CliRunner().invoke(app, [*map(str, words), "--store", str(store)])


def facts(store):
    tables = [f"SELECT * EXCLUDE (sweep, run) FROM {name}" for name in ("traces", "steps", "failures")]
    return [query(store, f"{table} ORDER BY ALL") for table in (*tables, "FROM widgets")]


def test_a_run_becomes_traces_that_show_what_each_event_led_to(folder, store):
    done = run(store, "import", folder)
    assert done.exit_code == 0, done.output
    assert "1 x SomeEvent became `wait`" in done.stdout
    steps = """
        SELECT list(action || ' ' || coalesce(activity[18:], '?') ORDER BY seq) FROM steps JOIN traces USING (trace)
        WHERE device = 'DroidBot API 30' GROUP BY trace ORDER BY trace"""
    assert [row[0] for row in query(store, steps)] == [
        ["reset ?", "launch Home", "tap Cart", "set-text Cart", "wait Receipt", "wait Receipt"],
        ["reset Receipt", "stop ?"],
        ["reset Unvisited"],
    ]
    tapped = "SELECT text FROM steps s JOIN widgets w ON tree = tree_before AND s.position = w.position"
    assert sorted(query(store, tapped)) == [("Cart",), ("Code",)]
    assert query(store, "SELECT position, x2 FROM widgets WHERE text LIKE 'half%'") == [(2, 0)]
    assert query(store, "SELECT package, version, status FROM sweeps") == [(PACKAGE, "2.1", "complete")]
    assert query(store, "SELECT top_app_frame FROM failures") == [(f"{PACKAGE}.Cart.pay",)]
    assert query(store, "SELECT png[2:4] FROM screenshots") == [(b"PNG",)]


def test_offline_stages_run_on_an_import_and_the_others_say_why_not(folder, store):
    run(store, "import", folder)
    assert run(store, "rerun", "model-mining").exit_code == 0
    assert query(store, "SELECT count(*) > 1, count(*) - count(target) FROM transitions") == [(True, 0)]
    refused = run(store, "rerun", "exploration")
    assert (refused.exit_code, "no APK" in refused.stderr) == (2, True)


@pytest.mark.parametrize("packing", ["zip", "xztar"])
def test_importing_again_adds_nothing_even_from_an_archive(folder, store, tmp_path, packing):
    run(store, "import", folder)
    before = facts(store)
    again = run(store, "import", shutil.make_archive(tmp_path / "copy", packing, folder), "--json")
    assert json.loads(again.stdout)["already_imported"] == 3
    assert facts(store) == before


def test_a_longer_log_adds_only_its_new_failures(store, tmp_path):
    coloured = "".join(f"\x1b[38;5;196m{line}\x1b[0m\n" for line in LOG.splitlines())
    (tmp_path / "first.log").write_text(LOG)
    (tmp_path / "second.log.gz").write_bytes(gzip.compress((coloured + LOG.replace("901", "902")).encode()))
    for name in "first.log", "second.log.gz":
        run(store, "import", tmp_path / name)
    assert query(store, "SELECT count(*) FROM failures") == [(2,)]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\n")])
def test_files_saved_another_way_give_the_same_rows(folder, store, tmp_path, encoding, newline):
    run(store, "import", folder)
    for path in folder.rglob("*.*"):
        if path.suffix != ".jpg":
            path.write_text(path.read_text(), encoding=encoding, newline=newline)
        path.rename(path.with_name(path.name.upper()))
    assert run(tmp_path / "other", "import", folder).exit_code == 0
    assert facts(tmp_path / "other") == facts(store)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("window.xml", DUMP[:150], "cut short"),
        ("empty.xml", "", "no <hierarchy>"),
        ("states/state_1.json", '{"state_str": "cart", "vi', "cut short"),
        ("states/state_1.json", "[" * 100_000, "nests too deeply"),
        ("states/state_1.json", json.dumps({"state_str": "cart", "views": [view(0, 0)]}), "leads to no root"),
        ("events/event_9.json", '{"event": 3}', "no DroidBot event"),
        ("states/screen_0.jpg", "no picture", "no whole PNG"),
        ("utg.js", "var utg = {", "cut short"),
        ("more.zip", "PK", "cannot be unpacked"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_file_is_named_and_the_rest_goes_in(folder, store, name, content, reason):
    (folder / name).write_text(content)
    done = run(store, "import", folder)
    [line] = done.stderr.splitlines()
    assert (done.exit_code, name in line, reason in line) == (3, True, True)
    assert query(store, "SELECT count(*) FROM steps WHERE action = 'launch'") == [(1,)]


@pytest.mark.parametrize("name", ["missing.xml", "letter.txt", "."])
def test_with_nothing_to_import_the_store_is_not_touched(store, tmp_path, name):
    (tmp_path / "letter.txt").write_text("Dear all,")
    assert run(store, "import", tmp_path / name).exit_code == 2
    assert not store.exists()


def test_an_archive_unpacks_only_into_its_own_folder_and_within_the_limit(store, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 10_000)
    with tarfile.open(tmp_path / "odd.tar", "w") as tar:
        for name, data in (f"{tmp_path}/../outside.xml", DUMP.encode()), ("large.txt", bytes(20_000)):
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    done = run(store, "import", tmp_path / "odd.tar")
    assert (done.exit_code, "more than the limit" in done.stderr) == (3, True)
    assert query(store, "SELECT text FROM widgets") == [("Größe 字",)]
    assert not (tmp_path.parent / "outside.xml").exists()
