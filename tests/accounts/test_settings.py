import runpy

import pytest

from tests.support.server import Server


@pytest.fixture
def settings_from(monkeypatch):
    def load(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"TABLACOGNITA_{name}", value)
        return runpy.run_module("tablacognita.settings.accounts")

    return load


pytestmark = pytest.mark.filterwarnings("ignore:.*found in sys.modules")


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtp://me%40x:p%2Fw@mail.example", ("mail.example", 587, "me@x", "p/w", True, False)),
        ("smtps://mail.example", ("mail.example", 465, "", "", False, True)),
        ("smtp://localhost:25", ("localhost", 25, "", "", False, False)),
    ],
)
def test_mail_leaves_this_machine_only_encrypted(settings_from, url, expected):
    loaded = settings_from(MAIL_URL=url)
    names = ["HOST", "PORT", "HOST_USER", "HOST_PASSWORD", "USE_TLS", "USE_SSL"]
    assert tuple(loaded[f"EMAIL_{name}"] for name in names) == expected
    assert loaded["ACCOUNT_EMAIL_VERIFICATION"] == "mandatory"


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"MAIL_URL": "http://me:hunter2@mail.example"}, "smtp"),
        ({"GOOGLE_SIGN_IN_SECRET": "hunter2"}, "Set both"),
    ],
)
def test_a_bad_variable_is_named_without_its_secret(settings_from, variables, cause):
    with pytest.raises(SystemExit, match=cause) as raised:
        settings_from(**variables)
    assert "hunter2" not in str(raised.value)


def test_sign_up_and_client_documents_can_be_turned_off(settings_from):
    loaded = settings_from(SIGNUP="0", OAUTH_CLIENT_HOSTS="none")
    assert (loaded["ACCOUNT_SIGNUP_ENABLED"], loaded["IDP_OIDC_CIMD_ENABLED"]) == (False, False)


def test_standalone_serves_nothing_about_accounts(settings):
    settings.STANDALONE = True
    assert [str(url.pattern) for url in runpy.run_module("accounts.urls")["urlpatterns"]] == ["clients/"]


def test_the_deployment_checks_pass_with_an_https_address(tmp_path):
    variables = {
        "PUBLIC_URL": "https://write.example",
        "MAIL_URL": "smtp://localhost:25",
        "GOOGLE_SIGN_IN_ID": "id",
        "GOOGLE_SIGN_IN_SECRET": "secret",
    }
    server = Server(tmp_path, {f"TABLACOGNITA_{name}": value for name, value in variables.items()})
    assert "no issues" in server.manage("check", "--deploy", "--fail-level", "WARNING")
