"""What runs at the far end of a stream: the shell, logcat, file transfer and uiautomator2's server."""

import base64
import io
import json
import queue
import re
import struct
import threading
import zipfile
import zlib

from PIL import Image

from droidsweep.gui import actions as a
from tests.rig import printing
from tests.rig.shell import Shell, press

_SERVER = re.compile(r"CLASSPATH=(\S+) app_process / com\.wetest\.uia2\.Main -p (\d+)")
_LOGCAT = "logcat -v threadtime -b main -b system -b crash -T 1 '*:V'"
_NOT_FOUND = "androidx.test.uiautomator.UiObjectNotFoundException"
_TAKEN = (
    "java.lang.IllegalStateException: UiAutomationService android.accessibilityservice.Proxy@5dealready registered!"
)
_LONG_PRESS_MS, _STEP_MS = 400, 5
_AT_REST_MS = 100  # how far back Android looks for the speed of a fling


def _route(jar):
    """The path at which the jar's server takes calls, or None if Android would not load it."""
    if not jar.startswith(b"PK"):
        return None
    with zipfile.ZipFile(io.BytesIO(jar)) as archive:
        for dex in (archive.read(name) for name in reversed(archive.namelist()) if name.endswith(".dex")):
            if b"Lcom/wetest/uia2/Main;" in dex and (route := re.search(rb"\0\n(/j.{8})\0", dex)):
                return route[1] if dex[8:12] == struct.pack("<I", zlib.adler32(dex[12:])) else None
    return None


class Services:
    def __init__(self, phone):
        self._phone = phone
        self._shell = Shell(phone)
        self._server = None  # its port, the stream that keeps it alive, and the path that takes calls

    def find(self, name):
        kind, _, argument = name.partition(":")
        if kind == "shell":
            return lambda stream: self._command(argument, stream)
        if kind == "tcp" and self._is_serving() and self._server[0] == argument:
            return self._http
        return self._sync if kind == "sync" else None

    def _is_serving(self):
        return self._server is not None and not self._server[1].closed

    def _command(self, command, stream):
        if server := _SERVER.fullmatch(command):
            self._serve(*server.groups(), stream)
        elif command == _LOGCAT:
            self._logcat(stream)
        else:
            with self._phone.request():
                output = self._shell.run(command)
            stream.write(output.encode())

    def _serve(self, jar, port, stream):
        if (route := _route(self._phone.files.get(jar, b""))) is None:
            stream.write(b"Aborted\n")
        elif self._phone.other_client or self._is_serving():
            stream.write(f"[server] INFO: [UiAutomator2Server] Starting Server\n{_TAKEN}\n".encode())
        else:
            self._server = port, stream, route
            stream.write(b"[server] INFO: [UiAutomator2Server] Starting Server\n")
            stream.wait_closed()

    def _logcat(self, stream):
        entries = queue.SimpleQueue()
        with self._phone.lock:
            for entry in self._phone.log[-1:]:
                entries.put(entry)
            self._phone.log_readers.append(entries.put)
        threading.Thread(target=lambda: (stream.wait_closed(), entries.put("\n")), daemon=True).start()
        try:
            while True:
                stream.write(entries.get().encode(errors="replace"))
        finally:
            with self._phone.lock:
                self._phone.log_readers.remove(entries.put)

    def _sync(self, stream):
        files = self._phone.files
        while True:
            verb, length = struct.unpack("<4sI", stream.read(8))
            path = stream.read(length).decode()
            if verb == b"STAT":
                facts = (0o100644, len(files[path]), 1) if path in files else (0, 0, 0)
                stream.write(b"STAT" + struct.pack("<III", *facts))
            elif verb == b"SEND":
                data = bytearray()
                while (header := struct.unpack("<4sI", stream.read(8)))[0] == b"DATA":
                    data += stream.read(header[1])
                if len(data) > self._phone.free_bytes:
                    stream.write(b"FAIL\x17\0\0\0No space left on device")
                    return
                files[path.rpartition(",")[0]] = bytes(data)
                stream.write(b"OKAY\0\0\0\0")
            else:
                return

    def _http(self, stream):
        head = stream.read_until(b"\r\n\r\n")
        path, head = head.split()[1], head.lower()
        if head.startswith(b"get /stop"):
            self._server[1].receive(b"CLSE")
            body = b"Server stopped!!!"
        elif head.startswith(b"get /ping"):
            body = b"pong"
        elif path != self._server[2]:
            body = b"Not Found!!!"
        else:
            request = json.loads(stream.read(int(re.search(rb"content-length: (\d+)", head)[1])))
            body = json.dumps({"jsonrpc": "2.0", "id": request["id"]} | self._reply(request)).encode()
        stream.write(b"HTTP/1.1 200 OK\r\nConnection: keep-alive\r\nContent-Length: %d\r\n\r\n" % len(body) + body)
        stream.wait_closed()

    def _reply(self, request):
        """A fault strikes after the call has taken effect, which is when sending it again does harm."""
        phone, call = self._phone, (request["method"], *request["params"])
        with phone.request(is_tap=request["method"] == "click"):
            phone.received.append(call)
            try:
                result, error = self._call(call), None
            except LookupError as missing:
                result, error = None, missing.args[0]
        if error := phone.on_call(request["method"]) or error:
            return {"error": {"code": -32001, "message": error, "data": error}}
        return {"result": result}

    def _call(self, call):
        phone = self._phone
        match call:
            case "dumpWindowHierarchy", False, int(depth):
                return printing.hierarchy(phone, depth)
            case "click", int(x), int(y), *hold:
                phone.touch(x, y, "long" if sum(hold) > _LONG_PRESS_MS else "single")
            case "click", {"resourceId": "android:id/button1", "packageName": "android"}:
                if not phone.warnings:
                    raise LookupError(_NOT_FOUND)
                phone.accepted.add(phone.warnings.pop(0))
            case "swipe", int(x1), int(y1), int(x2), int(y2), int(steps):
                self._swipe(x1, y1, x2, y2, steps)
            case "swipePoints", [int(x1), int(y1), int(x2), int(y2), *rest], int(steps) if rest == [x2, y2]:
                if steps * _STEP_MS < _AT_REST_MS or not phone.scroll(x1, y1, x2, y2):
                    self._swipe(x1, y1, x2, y2, 2 * steps)
            case "pressKeyCode", int(code):
                press(phone, code)
            case "takeScreenshot", 1, int(quality):
                return self._jpeg(quality)
            case ("getLastToast",):
                return phone.toast
            case ("clearLastToast",):
                phone.toast = None
            case _:
                return self._text(call)
        return True

    def _text(self, call):
        phone = self._phone
        match call:
            case "setClipboard", None, str(text):
                phone.clipboard = text
            case ("getClipboard",):
                return phone.clipboard
            case ("pasteClipboard",):
                phone.input(a.TypeText(phone.clipboard))
            case ("clearInputText",):
                phone.replace_text("")
            case "setText", {"focused": True}, str(text):
                phone.replace_text(text)
            case "getText", {"className": cls, "textMatches": pattern, "instance": instance}:
                texts = [printing.text_of(widget) for widget in phone.shown.tree or () if widget.cls == cls]
                for text in [text for text in texts if re.fullmatch(pattern, text)][instance:]:
                    return text
                raise LookupError(_NOT_FOUND)
            case _:
                phone.unknown.append(call)
                raise LookupError("method not found")
        return None

    def _swipe(self, x1, y1, x2, y2, steps):
        if y1 <= printing.STATUS_BAR:
            self._phone.cover = "NotificationShade" if self._phone.api >= 30 else "StatusBar"
        self._phone.input(a.Swipe(x1, y1, x2, y2, steps * _STEP_MS))

    def _jpeg(self, quality):
        if (png := self._phone.app and self._phone.device.screenshot()) is None:
            return None
        jpeg = io.BytesIO()
        Image.open(io.BytesIO(png)).convert("RGB").save(jpeg, "JPEG", quality=quality)
        return base64.encodebytes(jpeg.getvalue()).decode()
