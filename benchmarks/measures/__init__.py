"""The benchmarks. Each module lists its own in `BENCHMARKS`."""

import sys

from harness.bench import ROOT

sys.path.append(str(ROOT / "tests" / "support"))  # for the tests' made-up books and evidence
