"""A described API whose handlers really raise, and that logs Python's own tracebacks."""

import inspect
import threading
import traceback

from harness import Reply
from harness.described_api import DescribedApi, Table, record

BLANK = Reply(500, {"message": "Internal Server Error"})


class Crash(Exception):
    """Unlike a KeyError, it does not become a 400. It may carry the answer that hides it."""

    def __init__(self, message, answer=BLANK):
        super().__init__(message)
        self.answer = answer


class CrashingApi(DescribedApi):
    def __init__(self, aat, server):
        super().__init__(aat, server)
        self.log = aat.cwd / "server.log"
        self.log.touch()
        self.dress = lambda text: text
        self.holds_back = 0
        """A trace is written only once this many more requests have come, or none for a while."""
        self._held, self._timer, self._lock = [], None, threading.RLock()

    def answer(self, request):
        with self._lock:
            self._held = [(left - 1, text) for left, text in self._held]
        try:
            answer = super().answer(request)
        except Crash as crash:
            answer = crash.answer
            with self._lock:
                self._held.append((self.holds_back, self.dress(traceback.format_exc())))
        self.flush(everything=False)
        return answer

    def flush(self, everything=True):
        with self._lock:
            due = [text for left, text in self._held if everything or left <= 0]
            self._held = [entry for entry in self._held if not everything and entry[0] > 0]
            if due:
                with self.log.open("a", errors="replace") as log:
                    log.write("".join(due))
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(0.01, self.flush) if self._held else None
            if self._timer:
                self._timer.start()

    def create(self, noun, fields, fault):
        """Adds createNoun and deleteNoun. `fault(body)` may answer in place of the create."""
        rows = Table()

        @self.on(f"POST /{noun}s", record(*fields), name=f"create{noun.capitalize()}")
        def create(request):
            body = {key: request.json[key] for key in fields}
            if not all(isinstance(value, str) for value in body.values()):
                raise TypeError
            return fault(body) or Reply(201, rows.add(**body))

        self.on(f"DELETE /{noun}s/{{id}}", name=f"delete{noun.capitalize()}")(
            lambda request, id: 204 if rows.pop(id, None) else 404)

    def find(self, *flags, exit=1, families="fields", **options):
        """The causes that fail the run."""
        __tracebackhide__ = True
        self.run = self.fuzz("--json", "--fuzz-with", families, *flags, exit=exit, **options)
        return [cause for cause in self.run.json["causes"] if cause["fails"]]


def line_of(function, text):
    lines, first = inspect.getsourcelines(function)
    return first + next(index for index, line in enumerate(lines) if text in line)
