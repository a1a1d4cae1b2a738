"""A relay on loopback between a browser and the app, which a test can slow down and cut."""

import socket
import socketserver
import threading
import time
from contextlib import suppress
from queue import SimpleQueue


class Wire(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), None)
        self.url = f"http://localhost:{self.server_address[1]}"
        self.port, self.lag, self.is_cut, self._ends = None, 0, False, []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def cut(self):
        self.is_cut = True
        while self._ends:
            with suppress(OSError):
                self._ends.pop().shutdown(socket.SHUT_RDWR)

    def finish_request(self, near, address):
        if self.is_cut:
            return
        with suppress(OSError), socket.create_connection(("localhost", self.port)) as far:
            self._ends += [near, far]
            threading.Thread(target=self._carry, args=(near, far), daemon=True).start()
            self._carry(far, near)

    def _carry(self, source, sink):
        def read():
            with suppress(OSError):
                while data := source.recv(1 << 16):
                    parcels.put((time.monotonic() + self.lag / 2, data))
            parcels.put(None)

        parcels = SimpleQueue()
        threading.Thread(target=read, daemon=True).start()
        with suppress(OSError):
            for due, data in iter(parcels.get, None):
                time.sleep(max(due - time.monotonic(), 0))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)
