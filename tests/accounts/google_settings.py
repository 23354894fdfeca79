"""Settings for a server whose Google is the stand-in. allauth reads these addresses once, on import."""

import os

from tablacognita.settings import *  # noqa: F403
from tablacognita.settings import SOCIALACCOUNT_PROVIDERS

for _name in ["AUTHORIZE_URL", "ACCESS_TOKEN_URL", "IDENTITY_URL", "CERTS_URL"]:
    SOCIALACCOUNT_PROVIDERS["google"][_name] = os.environ["GOOGLE_STAND_IN"]
