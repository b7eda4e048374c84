"""Machines on one virtual loop, each of which can be stalled while the others go on."""

import contextvars

from tests.support.virtual_time import VirtualLoop

_HOST = contextvars.ContextVar("host", default=None)


class Host:
    """Whatever is started in its `context`, and all that this starts in turn, runs on it."""

    def __init__(self, loop):
        self.context = contextvars.Context()
        self.context.run(_HOST.set, self)
        self.held = []
        self._loop = loop

    def stall(self, seconds):
        if self not in self._loop.stalled:
            self._loop.stalled.add(self)
            self._loop.call_later(seconds, self.flow, context=contextvars.Context())

    def flow(self):
        self._loop.stalled.discard(self)
        held, self.held = self.held, []
        for callback, arguments, context in held:
            self._loop.call_soon(callback, *arguments, context=context)


class HostsLoop(VirtualLoop):
    def __init__(self):
        super().__init__()
        self.stalled = set()

    def call_soon(self, callback, *arguments, context=None):
        if self.stalled:
            context = contextvars.copy_context() if context is None else context
            return super().call_soon(self._run_or_hold, callback, arguments, context, context=context)
        return super().call_soon(callback, *arguments, context=context)

    def call_at(self, when, callback, *arguments, context=None):
        context = contextvars.copy_context() if context is None else context
        return super().call_at(when, self._run_or_hold, callback, arguments, context, context=context)

    def _run_or_hold(self, callback, arguments, context):
        if (host := _HOST.get()) in self.stalled:
            host.held.append((callback, arguments, context))
        else:
            callback(*arguments)
