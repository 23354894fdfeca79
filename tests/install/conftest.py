from tests.e2e.conftest import browser, new_profile, playwright  # noqa: F401
