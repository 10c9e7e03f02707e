"""The SDK's own client talks to the command, which runs the sample app."""

import base64
import io

import anyio
import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from tests.support.command import COMMAND, ENVIRONMENT, ROOT, droidsweep

pytestmark = pytest.mark.device

BUGGY, FIXED = (str(ROOT / "data" / "sample" / name) for name in ("sample.apk", "sample-fixed.apk"))


def text_of(result):
    return "\n".join(part.text for part in result.content if part.type == "text")


def pictures_of(result):
    return [Image.open(io.BytesIO(base64.b64decode(part.data))) for part in result.content if part.type == "image"]


async def work(client, folder):
    async def call(tool, **arguments):
        result = await client.call_tool(tool, arguments)
        assert not result.is_error, text_of(result)
        return result

    async def refusal(tool, **arguments):
        result = await client.call_tool(tool, arguments)
        assert result.is_error
        return text_of(result)

    assert all(tool.description for tool in (await client.list_tools()).tools)
    assert "no app is open" in await refusal("tap", widget="Save")
    assert "no finding starts" in await refusal("read_finding", finding="zzz")
    assert "missing.apk" in await refusal("open_app", apk="missing.apk")

    listed = (await call("list_findings")).structured_content["findings"]
    finding = next(row for row in listed if "readQuantity" in row["title"])
    name = finding["finding"]
    assert finding["headline"].endswith("tap “Save”: the app crashes")
    read = await call("read_finding", finding=name[:6])
    assert "NumberFormatException" in text_of(read) and "- tapOn: Save" in text_of(read)
    assert {picture.size for picture in pictures_of(read)} == {(720, 1440)}
    counted = await call("sql", query=f"SELECT verdict FROM findings WHERE finding = '{name}'")
    assert counted.structured_content["rows"] == [[finding["verdict"]]]

    buggy = (await call("replay", finding=name)).structured_content
    assert buggy["result"] == "failed" and buggy["replays"][0]["top_app_frame"].endswith("readQuantity")
    assert (await call("replay", finding=name, apk=FIXED)).structured_content["result"] == "passed"

    opened = await call("open_finding", finding=name)
    assert "EditActivity" in text_of(opened) and pictures_of(opened)
    assert "The app crashes" in text_of(await call("tap", widget="Save"))
    await call("relaunch")
    await call("begin_here")
    assert "no widget on this screen" in await refusal("tap", widget="No such button")
    await call("tap", widget="Add item")
    await call("type_text", widget="name", text="Quince jam")
    assert "Quince jam" in text_of(await call("tap", widget="Save"))
    assert text_of(await call("expect", text="Quince jam")) == "It holds now."
    saved = (await call("save", kind="rule", name="rules/add")).structured_content
    rule = (folder / "rules" / "add.yaml").read_text()
    assert saved["replay"] == "passed" and "launchApp" not in rule and rule.endswith("- assertVisible: Quince jam\n")


def test_an_agent_reads_a_finding_checks_the_fix_drives_the_app_and_writes_a_rule(tmp_path):
    store = str(tmp_path / "store")
    done = droidsweep("sweep", BUGGY, "--budget", "400ev", "--techniques", "ape", "--workers", 1, "--store", store)
    assert done.returncode == 1, done.stdout + done.stderr
    words = [*COMMAND[1:], "mcp", "--store", store]

    async def session():
        async with Client(StdioServerParameters(command=COMMAND[0], args=words, env=ENVIRONMENT, cwd=tmp_path)) as c:
            await work(c, tmp_path)

    anyio.run(session)
