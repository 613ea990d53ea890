"""`python -m unshuffle`."""

import sys

from unshuffle.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
