import resource

import pytest

_MEMORY_BYTES = 256 * 1024 * 1024
_CPU_SECONDS = 30


@pytest.fixture
def start_capped(start_server):
    """Starts a node that fails its test if it needs more memory or CPU time than a small server should."""

    def start(*flags, **options):
        server = start_server(*flags, **options)
        # Only Linux can limit another process.
        if hasattr(resource, "prlimit"):
            resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
            resource.prlimit(server.process.pid, resource.RLIMIT_CPU, (_CPU_SECONDS, _CPU_SECONDS))
        return server

    return start
