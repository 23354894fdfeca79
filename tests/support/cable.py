"""A TCP proxy on loopback that can be cut and restored, or go silent."""

import asyncio
import contextlib
import ctypes
import socket
import struct

from .ports import reserved_port

SO_ATTACH_FILTER = 26
KEEP_NOTHING = ctypes.create_string_buffer(struct.pack("HBBI", 6, 0, 0, 0))  # In BPF, "return 0".


class Cable:
    def __init__(self, target_port):
        self.target_port, self.port = target_port, reserved_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._writers = set()
        self.bytes_carried = 0

    async def restore(self):
        self._server = await asyncio.start_server(self._carry, "127.0.0.1", self.port)

    async def cut(self):
        self._server.close()
        for writer in self._writers:
            writer.transport.abort()

    async def go_silent(self):
        """Open connections lose every packet from now on, unacknowledged. New ones work. Linux only."""
        program = struct.pack("HP", 1, ctypes.addressof(KEEP_NOTHING))
        for writer in self._writers:
            writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, SO_ATTACH_FILTER, program)

    async def _carry(self, reader, writer):
        with contextlib.suppress(OSError), contextlib.closing(writer):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target_port)
            await asyncio.gather(self._pump(reader, far_writer), self._pump(far_reader, writer))

    async def _pump(self, reader, writer):
        self._writers.add(writer)
        with contextlib.suppress(OSError), contextlib.closing(writer):
            while data := await reader.read(65536):
                self.bytes_carried += len(data)
                writer.write(data)
        self._writers.remove(writer)
