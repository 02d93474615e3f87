"""Python functions that C calls, and Ctrl-C while C runs."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from ._library import Pointer, check, ffi

Result = TypeVar("Result")

LONG_JOB = 10_000  # rows or steps, from which a job may be worth interrupting


class Callbacks:
    """Carries an exception from a callback, through C, to the caller.

    The first exception is kept, and every callback then fails until the call has returned. Calls
    that share callbacks take turns, so that each gets its own exception.
    """

    def __init__(self) -> None:
        self._error: BaseException | None = None
        self._turn = threading.RLock()

    def wrap(self, kind: str, function: Callable[..., object]) -> Pointer:
        """A C function of that type, which fails if `function` raises or returns a true value."""

        def enter(*arguments: Any) -> int:
            return int(self._error is not None or bool(function(*arguments[:-1])))

        return ffi.callback(kind, enter, error=1, onerror=self._keep)

    def _keep(self, kind: type, error: BaseException, traceback: Any) -> None:
        if self._error is None:
            self._error = error.with_traceback(traceback)

    def call(self, function: Callable[..., int], *arguments: Any) -> None:
        with self._turn:
            try:
                status = function(*arguments)
            finally:
                error, self._error = self._error, None
        if error is not None:
            raise error
        check(status)


def interruptibly(job: Callable[[], Result], size: int, callbacks: Callbacks | None) -> Result:
    """Runs a C call that cannot be cancelled. A long one gets a thread, which Ctrl-C abandons."""
    if size < LONG_JOB or callbacks or threading.current_thread() is not threading.main_thread():
        return job()
    outcome: Future[Result] = Future()

    def work() -> None:
        try:
            outcome.set_result(job())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return outcome.result()
