import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

import droidsweep
from droidsweep.base.errors import BadInput
from droidsweep.cli.app import app
from droidsweep.store.catalogue import catalogue
from droidsweep.store.store import Store
from tests.support.nights import night

PAGE = (Path(__file__).parents[2] / "docs" / "sql.md").read_text()
QUERIES = dict(re.findall(r"([^\n]*\?)\n\n```sql\n(.*?)```", PAGE, re.DOTALL))


@pytest.fixture(scope="module")
def connection(tmp_path_factory):
    root = tmp_path_factory.mktemp("sql") / "store"
    night(root, "1", {"Save": "Main.save", "Sync": "Main.sync"})
    night(root, "2", {"Save": None})
    return droidsweep.connect(str(root))


def answer(connection, words):
    (query,) = (query for question, query in QUERIES.items() if words in question)
    return connection.sql(query).fetchall()


def test_every_query_of_the_page_is_run():
    assert len(QUERIES) == PAGE.count("```sql")


@pytest.mark.parametrize("question", QUERIES)
def test_a_query_of_the_page_has_an_answer(connection, question):
    assert answer(connection, question)


def test_the_answers_about_history_are_right(connection):
    assert [row[3:5] for row in answer(connection, "What is open")] == [("not-checked", "1")]
    ((_, _, title, brought_by, fixed_by),) = answer(connection, "Which version brought")
    assert ("Main.save" in title, brought_by, fixed_by) == (True, "1", "2")


def test_connect_refuses_a_folder_that_is_no_store(tmp_path):
    with pytest.raises(BadInput, match="has no sweep"):
        droidsweep.connect(tmp_path / "typo")


def test_every_view_and_column_has_a_meaning_in_columns_toml(tmp_path):
    views = catalogue(Store(tmp_path))
    assert [view.name for view in views if not view.about] == []
    assert [f"{view.name}.{c.column}" for view in views for c in view.columns if not c.meaning] == []


def test_sql_lists_views_and_explains_one(tmp_path):
    def sql(*words):
        return CliRunner().invoke(app, ["sql", *words, "--store", str(tmp_path)])

    assert {"findings", "steps", "sweeps"} <= {row["view"] for row in json.loads(sql("--json").stdout)}
    assert re.search(r"novelty +VARCHAR +new, known", sql("Findings").stdout)
    assert "did you mean 'steps'" in sql("stepz").stderr
