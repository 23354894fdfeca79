"""Every URL, tried by everyone who must not get in. A URL with no row in TABLE fails."""

import json
import os
import re
import subprocess
import sys
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core import serializers
from django.test import Client
from django.urls import get_resolver
from django.utils import timezone
from django.utils.regex_helper import normalize

from accounts.models import User
from tests.support.server import ROOT
from tests.support.stripe import Stripe

from .connector import Connector

ANYONE, SIGNED_IN, OWNER, OPERATOR = "anyone", "signed in", "owner", "operator"
SIGNED_IN_OR_KEY = "signed in, or with a key"

# The first row whose pattern matches a whole path says who may use it.
TABLE = {
    r"/": SIGNED_IN,
    r"/service-worker\.js": ANYONE,
    r"/library/.*": SIGNED_IN_OR_KEY,
    r"/cloud/callback/": ANYONE,
    r"/cloud/box/token/": SIGNED_IN,
    r"/clients/": SIGNED_IN,
    r"/tablacognita\.mcpb": ANYONE,
    r"/accounts/(login|logout|signup|inactive|is-deleted)/": ANYONE,
    r"/accounts/switched/": SIGNED_IN,
    r"/accounts/confirm-email/(<key>/)?": ANYONE,
    r"/accounts/google/(login|login/callback|cancelled)/": ANYONE,
    r"/accounts/password/reset/(done/|key/<uidb36>-<key>/)?": ANYONE,
    r"/accounts/password/(change|set)/": SIGNED_IN,
    r"/accounts/panel/(keys/|delete/)?": SIGNED_IN,
    r"/accounts/panel/(keys|grants)/<pk>/(regenerate|revoke)/": OWNER,
    r"/\.well-known/oauth-(authorization-server|protected-resource(/mcp)?)": ANYONE,
    r"/(register|token|revoke)": ANYONE,
    r"/authorize": SIGNED_IN,
    r"/billing/(plan|upgrade|manage)/": SIGNED_IN,
    r"/billing/paid/": SIGNED_IN,
    r"/stripe/webhook/<name>/": ANYONE,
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
    known = {"pk": own.pk, "content_type_id": 1, "app_label": "accounts"}
    return re.sub(r"<(\w+)>", lambda name: str(known.get(name[1], owner.pk)), path)


def with_key(key):
    return Client(headers={"Authorization": f"Bearer {key.value}"})


def intruders(owner, signed_in):
    """Browsers that once were the owner's, or never."""
    yield "a stranger", Client()

    key = owner.keys.create(name="Revoked")
    browser = with_key(key)
    key.delete()
    yield "a revoked key", browser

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
    yield "a disabled user's key", with_key(owner.keys.get())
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
            assert response.status_code != 500, name
            assert is_refusal(response) or not must_refuse, name
            assert response.streaming or not any(secret.encode() in response.content for secret in secrets), (
                name
            )
        assert stored(owner) == before, name

    for name, browser in intruders(owner, signed_in):
        check(name, browser, must_refuse=who != ANYONE)
    if who == SIGNED_IN_OR_KEY:
        return  # These hold nothing of an account's, and whoever is let in starts the model's download.
    check("a key, which is no sign-in", with_key(owner.keys.get()), must_refuse=who != ANYONE)
    check("another user", signed_in(outsider), must_refuse=who in (OWNER, OPERATOR))
    if who in (SIGNED_IN, OWNER):
        assert not all(map(is_refusal, attempts(signed_in(owner), url))), "the owner is refused too"


def test_the_same_with_stripe_and_cloud_storage_turned_on():
    """Their URLs exist only then, and apps cannot be installed in a running process."""
    chosen = "test_nobody_else_gets_in and (billing or stripe or cloud)"
    command = [sys.executable, "-m", "pytest", __file__, "-v", "--no-migrations", "-k", chosen]
    box = {"TABLACOGNITA_BOX_CLIENT_ID": "id", "TABLACOGNITA_BOX_CLIENT_SECRET": "secret"}
    with Stripe() as stripe:
        box["TABLACOGNITA_CLOUD_HOSTS"] = json.dumps({"api.box.com": stripe.url})  # Never the real one.
        done = subprocess.run(
            command, env=os.environ | stripe.env | box, cwd=ROOT, capture_output=True, text=True
        )
    assert done.returncode == 0, done.stdout
    assert "/billing/upgrade/" in done.stdout
    assert "/cloud/box/token/" in done.stdout


@pytest.mark.parametrize("action", ["keys/", "keys/<pk>/regenerate/", "keys/<pk>/revoke/", "delete/"])
def test_another_site_cannot_act_with_the_owners_cookie(owner, action):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(owner)
    response = browser.post(fill(f"/accounts/panel/{action}", owner), {"name": "planted"})
    assert (response.status_code, "form has expired" in response.text) == (403, True)
