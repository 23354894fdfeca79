"""What a hosted server's bundle runs, with that server's address as its argument."""

import os
import sys

from relay.stdio import Upstream, forward

try:
    upstream = Upstream(sys.argv[1], key=os.environ.get("TABLACOGNITA_KEY", "").strip())
except ValueError as error:
    sys.exit(str(error))
forward(upstream)
