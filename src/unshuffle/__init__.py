"""Put shuffled text back in order."""

from unshuffle.errors import UnshuffleError, UnshuffleWarning
from unshuffle.version import __version__

__all__ = ["UnshuffleError", "UnshuffleWarning", "__version__"]
