"""Stands in for the SDK's `emulator` command: it runs the fake device, and announces itself as an emulator does."""

import os
import socket
import sys
import threading
import time
from pathlib import Path

from tests.rig.adbd import Adbd
from tests.rig.fixtures import notes_app
from tests.rig.phone import Phone
from tests.rig.services import Services
from tests.support.fake_device import FakeDevice


def main(words):
    if words == ["-list-avds"]:
        print("INFO    | Storing crashdata in: /tmp/emu-crash.db\nPixel_8\nBroken")
        return
    home = Path(os.environ["ANDROID_HOME"])
    (home / f"started-{os.getpid()}").write_text(" ".join(words))
    if words[words.index("-avd") + 1] == "Broken":
        sys.exit("ERROR   | x86_64 emulation currently requires hardware acceleration!")
    port = int(words[words.index("-ports") + 1].split(",")[1])
    phone = Phone(FakeDevice(), [notes_app(home)])
    phone.booted = False
    Adbd(Services(phone).find, port=port)
    with socket.create_connection(("127.0.0.1", int(os.environ["ANDROID_ADB_SERVER_PORT"]))) as server:
        request = f"host:emulator:{port}"
        server.sendall(f"{len(request):04x}{request}".encode())
        time.sleep(0.5)
    phone.booted = True
    threading.Event().wait()


if __name__ == "__main__":
    main(sys.argv[1:])
