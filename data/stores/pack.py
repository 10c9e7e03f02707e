"""Packs a store as a fixture that later versions must open: `python data/stores/pack.py STORE NAME`.

Beside the store, the archive holds what this version reads from it, the answers to the queries of its
`docs/sql.md` included. Never make an existing archive again.
"""

import io
import json
import re
import sys
import tarfile
from pathlib import Path

from droidsweep import connect


def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    is_derived = "report" in Path(member.name).parts or member.name.endswith(".lock")
    return None if is_derived else member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def pack(store: Path, name: str) -> None:
    connection = connect(store)
    views = {}
    for (view,) in connection.sql("SHOW TABLES").fetchall():
        rows = connection.table(view)
        views[view] = rows.columns, len(rows)
    findings = connection.sql("SELECT sweep, finding, novelty, verdict, title FROM findings ORDER BY ALL").fetchall()
    manual = Path(__file__).parents[2] / "docs" / "sql.md"
    queries = re.findall(r"```sql\n(.*?)```", manual.read_text(encoding="utf-8"), re.DOTALL)
    answers = {query: connection.sql(query).fetchall() for query in queries}
    contents = json.dumps({"views": views, "findings": findings, "answers": answers}, indent=1, default=str).encode()
    with tarfile.open(Path(__file__).with_name(f"{name}.tar.xz"), "x:xz") as archive:
        archive.add(store, "store", filter=anonymous)
        member = tarfile.TarInfo("contents.json")
        member.size = len(contents)
        archive.addfile(member, io.BytesIO(contents))


if __name__ == "__main__":
    pack(Path(sys.argv[1]), sys.argv[2])
