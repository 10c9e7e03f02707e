"""The settings and setup flows that an exported pack holds beside its flow. They are data, like a store's."""

import json
import os
from pathlib import Path
from typing import Any

from droidsweep.base.text import read_text
from droidsweep.pipeline.copies import FOLDER, Copies
from droidsweep.pipeline.settings import RECORDING, Settings, read_stored
from droidsweep.pipeline.steering import load_copy, was_never_typed
from droidsweep.store import durable
from droidsweep.store.sweep import Sweep

SETTINGS = "droidsweep-pack.json"

_MAX_BYTES = 1 << 20
_PACKED: dict[str, Any] = {
    **dict.fromkeys(("device", "api", "permissions", "network", "har"), True),
    "steering": {"snapshot", "reset_command", "avoid", "avoid_activities"},
}


def write_pack(folder: Path, sweep: Sweep) -> list[str]:
    """Returns the names of the secrets that the setup flows type."""
    stored, copies = read_stored(sweep.record.settings, sweep.folder), Copies(sweep.folder)
    values = stored.model_copy(update={"device": stored.backend}).model_dump(mode="json", include=_PACKED)
    values["har"] = values["har"] and RECORDING
    del values["steering"]["reset_command"][1:]
    paths = [copies.of(setup.flow) for setup in stored.steering.setup]
    flows = [load_copy(path, copies) for path in paths if path.is_file()]  # an older sweep kept none
    files = [file for flow in flows for file in flow.files]
    root = os.path.commonpath([path.parent for path in (*paths, *files)] or [folder])
    for file in files:
        durable.write(folder / FOLDER / file.relative_to(root), file.read_text("utf-8", "replace"))
    values["steering"]["setup"] = [
        {"flow": f"/{path.relative_to(root).as_posix()}", "when": setup.when}
        for path, setup in zip(paths, stored.steering.setup, strict=True)
    ]
    durable.write(folder / SETTINGS, json.dumps(values, indent=2) + "\n")
    return [name for flow in flows for name in flow.secrets if not was_never_typed(name, copies)]


def read_pack(folder: Path) -> Settings | None:
    """The settings as they were stored; None if the folder is no pack."""
    if not os.path.lexists(folder / SETTINGS):
        return None
    durable.refuse_links(folder, (SETTINGS, FOLDER, RECORDING, "app", "old"))
    return read_stored(read_text(folder / SETTINGS, what="pack's settings", max_bytes=_MAX_BYTES), folder)
