"""Each field of each public form, given what no client should send, fails without a server error."""

import pytest

from tests.support.server import PASSWORD

from .connector import CALLBACK, CHALLENGE, VERIFIER, Connector, register

pytestmark = pytest.mark.django_db

ODD = ["", " ", "\0", "a\r\nb", "é😀", "%zz&=", "x" * 300, "http://[", "https://x:y/", "{", "[]"]


@pytest.fixture
def connector(owner, signed_in, settings):
    settings.ACCOUNT_RATE_LIMITS = False
    settings.IDP_OIDC_CIMD_ALLOWED_HOSTS = []
    return Connector(signed_in(owner))


def failures(send, usual, odd=ODD):
    def fails(fields):
        try:
            return send(fields).status_code >= 500
        except Exception as error:
            return repr(error)[:80]

    tried = [(name, value, fails(usual | {name: value})) for name in usual for value in odd]
    return "\n".join(ascii(attempt) for attempt in tried if attempt[2])


def test_the_consent_page(connector):
    usual = {"client_id": connector.id, "redirect_uri": CALLBACK, "code_challenge": CHALLENGE}
    others = dict.fromkeys(["state", "scope", "resource", "prompt", "response_mode", "claims", "nonce"])
    assert not failures(lambda fields: connector.ask(**fields), usual | others)


@pytest.mark.parametrize("grant_type", ["authorization_code", "refresh_token"])
def test_the_token_endpoint(connector, grant_type):
    usual = {
        "grant_type": grant_type,
        "client_id": connector.id,
        "code": connector.answer()["code"],
        "code_verifier": VERIFIER,
        "redirect_uri": CALLBACK,
        "refresh_token": "unknown",
        "resource": "http://testserver/mcp",
    }
    assert not failures(lambda fields: connector.post("/token", **fields), usual)


def test_revocation(connector):
    usual = {"client_id": connector.id, "token": "unknown", "token_type_hint": "access_token"}
    assert not failures(lambda fields: connector.post("/revoke", **fields), usual)


def test_registration(connector):
    usual = {
        "client_name": "x",
        "redirect_uris": [CALLBACK],
        "token_endpoint_auth_method": "none",
        "logo_uri": "",
    }
    odd = [*ODD, *([value] for value in ODD), "\ud800", 1, float("nan"), None, {}, [1]]
    assert not failures(lambda fields: register(**fields), usual, odd)


@pytest.mark.parametrize(
    ("path", "usual"),
    [
        ("/accounts/login/", {"login": "owner@example.com", "password": PASSWORD, "next": "/"}),
        ("/accounts/signup/", {"email": "new@example.com", "password1": PASSWORD}),
    ],
)
def test_the_sign_in_pages(connector, client, path, usual):
    assert not failures(lambda fields: type(client)().post(path, fields), usual)
