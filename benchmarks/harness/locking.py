"""Taking turns with other processes at a file that each reads, changes and writes."""

import os
from contextlib import contextmanager


@contextmanager
def locked(folder):
    """The lock is on the folder, since writing a file replaces it. Windows gets none."""
    if os.name == "nt":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
