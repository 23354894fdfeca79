"""Every URL, tried by everyone who must not get in. A URL with no row in TABLE fails."""

import re
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core import serializers
from django.test import Client
from django.urls import get_resolver
from django.utils import timezone
from django.utils.regex_helper import normalize

from accounts.models import User

from .connector import Connector

ANYONE, SIGNED_IN, OWNER, OPERATOR = "anyone", "signed in", "owner", "operator"

# The first row whose pattern matches a whole path says who may use it.
TABLE = {
    r"/": SIGNED_IN,
    r"/clients/": SIGNED_IN,
    r"/accounts/(login|logout|signup|inactive)/": ANYONE,
    r"/accounts/confirm-email/(<key>/)?": ANYONE,
    r"/accounts/google/(login|login/callback|cancelled)/": ANYONE,
    r"/accounts/password/reset/(done/|key/<uidb36>-<key>/)?": ANYONE,
    r"/accounts/password/(change|set)/": SIGNED_IN,
    r"/accounts/panel/(keys/|delete/)?": SIGNED_IN,
    r"/accounts/panel/(keys|grants)/<pk>/(regenerate|revoke)/": OWNER,
    r"/\.well-known/oauth-(authorization-server|protected-resource(/mcp)?)": ANYONE,
    r"/oauth/(register|token|revoke)": ANYONE,
    r"/oauth/authorize": SIGNED_IN,
    r"/billing/plan/": SIGNED_IN,
    r"/admin/logout/": ANYONE,
    r"/admin/.*": OPERATOR,
}


def paths(patterns, prefix="/"):
    for pattern in patterns:
        template = normalize(pattern.pattern.regex.pattern)[0][0]
        path = prefix + re.sub(r"%\((\w+)\)s", r"<\1>", template)
        yield from paths(pattern.url_patterns, path) if hasattr(pattern, "url_patterns") else [path]


def fill(path, owner):
    own = owner.grants.get() if "/grants/" in path else owner.keys.get() if "/keys/" in path else owner
    known = {"pk": own.pk, "object_id": owner.pk, "app_label": "accounts"}
    return re.sub(r"<(\w+)>", lambda name: str(known.get(name[1], 1)), path)


def intruders(owner, signed_in):
    """Browsers that once were the owner's, or never."""
    yield "a stranger", Client()
    yield "a key, which is no sign-in", Client(headers={"Authorization": f"Bearer {owner.keys.get().value}"})

    browser = signed_in(owner)
    Session.objects.all().delete()
    yield "a revoked session", browser

    browser = signed_in(owner)
    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    yield "an expired session", browser

    browser = signed_in(owner)
    User.objects.filter(pk=owner.pk).update(password="changed")
    yield "a session from before a new password", browser
    owner.save()

    browser = signed_in(owner)
    User.objects.filter(pk=owner.pk).update(is_active=False)
    yield "a disabled user", browser
    owner.save()


def attempts(browser, url):
    """GET and POST, each with the cookie as it was: a refusal may clear it."""
    session = browser.cookies.output(attrs=[], header="", sep=";")
    return [send(url, headers={"Cookie": session}) for send in (browser.get, browser.post)]


def is_refusal(response):
    to_sign_in = re.match("/(accounts|admin)/login/", response.get("Location", ""))
    return bool(to_sign_in) or response.status_code in (401, 403, 404, 405)


def stored(owner):
    exists = User.objects.filter(pk=owner.pk).exists()
    return serializers.serialize("json", [*owner.keys.all(), *owner.grants.all()]), exists


@pytest.mark.parametrize("path", sorted({*paths(get_resolver().url_patterns)}))
def test_nobody_else_gets_in(path, owner, outsider, signed_in):
    who = next((who for pattern, who in TABLE.items() if re.fullmatch(pattern, path)), None)
    assert who, f"Add {path} to TABLE"
    Connector(signed_in(owner)).connect()
    # The most to lose: only the state of the session keeps these browsers out.
    owner.is_staff = owner.is_superuser = True
    owner.save()
    url, before = fill(path, owner), stored(owner)
    secrets = [owner.email, owner.keys.get().value]

    def check(name, browser, must_refuse):
        for response in attempts(browser, url):
            assert response.status_code < 500, name
            assert is_refusal(response) or not must_refuse, name
            assert response.streaming or not any(secret.encode() in response.content for secret in secrets), (
                name
            )
        assert stored(owner) == before, name

    for name, browser in intruders(owner, signed_in):
        check(name, browser, must_refuse=who != ANYONE)
    check("another user", signed_in(outsider), must_refuse=who in (OWNER, OPERATOR))
    if who in (SIGNED_IN, OWNER):
        assert not all(map(is_refusal, attempts(signed_in(owner), url))), "the owner is refused too"


def test_the_table_has_no_row_left_over():
    served = [*paths(get_resolver().url_patterns)]
    assert [row for row in TABLE if not any(re.fullmatch(row, path) for path in served)] == []


@pytest.mark.parametrize("action", ["keys/", "keys/<pk>/regenerate/", "keys/<pk>/revoke/", "delete/"])
def test_another_site_cannot_act_with_the_owners_cookie(owner, action):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(owner)
    response = browser.post(fill(f"/accounts/panel/{action}", owner), {"name": "planted"})
    assert (response.status_code, "form has expired" in response.text) == (403, True)
