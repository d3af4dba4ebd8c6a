"""Where the checkout, the binaries under test and the optional public data are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("AAT_BUILD_DIR", "build/sanitize")
SHARED_DATA = ROOT.parent / "shared" / "data"
