"""The device's end of adb's wire protocol: packets, streams, and the faults of a cable."""

import contextlib
import itertools
import socket
import struct
import threading

_HEADER = struct.Struct("<4s5I")
_VERSION, _MAX_PAYLOAD = 0x01000001, 1 << 18
_BANNER = b"device::ro.product.name=rig;ro.product.model=rig;ro.product.device=rig;features=cmd"
_AUTH_TOKEN = 1


class Stream:
    def __init__(self, wire, ours, theirs):
        self.closed = False
        self.ids = ours, theirs
        self._wire = wire
        self._changed = threading.Condition()
        self._buffer = bytearray()
        self._may_write = True

    def read(self, count):
        with self._changed:
            self._changed.wait_for(lambda: len(self._buffer) >= count or self.closed)
            if len(self._buffer) < count:
                raise EOFError
            data, self._buffer = bytes(self._buffer[:count]), self._buffer[count:]
            return data

    def read_until(self, end):
        with self._changed:
            self._changed.wait_for(lambda: end in self._buffer or self.closed)
            return self.read(self._buffer.find(end) + len(end) if end in self._buffer else len(self._buffer) + 1)

    def write(self, data):
        for start in range(0, len(data), _MAX_PAYLOAD):
            with self._changed:
                self._changed.wait_for(lambda: self._may_write or self.closed)
                if self.closed:
                    raise EOFError
                self._may_write = False
            self._wire.send(b"WRTE", *self.ids, data[start : start + _MAX_PAYLOAD])

    def wait_closed(self):
        with self._changed:
            self._changed.wait_for(lambda: self.closed)

    def receive(self, command, data=b""):
        with self._changed:
            self._buffer += data
            self._may_write |= command == b"OKAY"
            self.closed |= command == b"CLSE"
            self._changed.notify_all()


class _Wire:
    """One connection from the adb server."""

    def __init__(self, adbd, connection):
        self._adbd, self._socket = adbd, connection
        self._sending = threading.Lock()
        self._streams = {}
        self._ids = itertools.count(1)

    def send(self, command, first, second, data=b""):
        self._adbd.awake.wait()
        magic = int.from_bytes(command, "little") ^ 0xFFFFFFFF
        with self._sending, contextlib.suppress(OSError):
            self._socket.sendall(_HEADER.pack(command, first, second, len(data), 0, magic) + data)

    def serve(self):
        with contextlib.suppress(OSError, struct.error), self._socket, self._socket.makefile("rb") as packets:
            while True:
                command, first, second, length, _, _ = _HEADER.unpack(packets.read(_HEADER.size))
                data = packets.read(length)
                self._adbd.awake.wait()
                self._handle(command, first, second, data)
        for stream in list(self._streams.values()):
            stream.receive(b"CLSE")

    def cut(self):
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def _handle(self, command, first, second, data):
        state = self._adbd.state
        if command == b"CNXN" and state == "device":
            self.send(b"CNXN", _VERSION, _MAX_PAYLOAD, _BANNER)
        elif state == "unauthorized" and (command == b"CNXN" or (command == b"AUTH" and first == 2)):
            self.send(b"AUTH", _AUTH_TOKEN, 0, bytes(20))  # no signature is good, and nobody accepts the key
        elif command == b"OPEN":
            self._open(first, data.rstrip(b"\0").decode())
        elif stream := self._streams.get(second):
            stream.receive(command, data)
            if command == b"WRTE":
                self.send(b"OKAY", *stream.ids)

    def _open(self, theirs, name):
        if (service := self._adbd.find_service(name)) is None:
            self.send(b"CLSE", 0, theirs)
            return
        ours = next(self._ids)
        stream = self._streams[ours] = Stream(self, ours, theirs)
        self.send(b"OKAY", ours, theirs)
        threading.Thread(target=self._run, args=(service, stream), daemon=True).start()

    def _run(self, service, stream):
        try:
            with contextlib.suppress(EOFError):
                service(stream)
        finally:
            del self._streams[stream.ids[0]]
            self.send(b"CLSE", *stream.ids)


class Adbd:
    """`find_service(name)` gives a function of a stream, or None to refuse. `state` is how it answers a new server."""

    def __init__(self, find_service, state="device", port=0):
        self.find_service = find_service
        self.state = state
        self.awake = threading.Event()
        self.awake.set()
        self._wires = []
        self._listener = socket.create_server(("127.0.0.1", port))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def cut_off(self):
        """The port stays ours, so that the server's retries reach nothing else."""
        self.state = "gone"
        for wire in self._wires:
            wire.cut()

    def hang(self):
        """The connection stands, and nothing moves on it."""
        self.awake.clear()

    def come_back(self):
        self.state = "device"
        self.awake.set()

    def close(self):
        self.cut_off()
        self.awake.set()
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while connection := self._listener.accept()[0]:
                if self.state == "gone":
                    connection.close()
                    continue
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._wires.append(_Wire(self, connection))
                threading.Thread(target=self._wires[-1].serve, daemon=True).start()
