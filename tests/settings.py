"""Settings for tests that run in this process, kept away from the developer's own data folder."""

import os
import tempfile

_data = tempfile.TemporaryDirectory(prefix="tablacognita-")
os.environ["TABLACOGNITA_DATA_DIR"] = _data.name

from tablacognita.settings import *  # noqa: E402, F403
