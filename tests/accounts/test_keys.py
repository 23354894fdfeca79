import pytest
from django.core import serializers

from accounts.credentials import authenticate
from accounts.models import Key
from accounts.panel import MAX_KEYS

from .connector import ORIGIN


def test_a_new_account_has_a_working_key_whose_use_is_recorded(owner, signed_in):
    [shown] = signed_in(owner).get("/accounts/panel/").json()["keys"]
    assert shown["value"].startswith("tc_")
    assert shown["last_used_at"] is None
    assert authenticate(shown["value"], ORIGIN).account_id == str(owner.pk)
    assert owner.keys.get().last_used_at


def test_the_database_alone_yields_no_key(owner, settings):
    value = owner.keys.get().value
    assert value[-32:] not in serializers.serialize("json", [owner, *owner.keys.all()])
    real_secret, settings.SECRET_KEY = settings.SECRET_KEY, "a guess"
    forged = owner.keys.get().value
    settings.SECRET_KEY = real_secret
    assert not authenticate(forged, ORIGIN)


def test_a_key_moved_to_another_account_is_void(owner, outsider):
    value = outsider.keys.get().value
    outsider.keys.update(user=owner)
    assert not authenticate(value, ORIGIN)


def test_anything_but_the_exact_key_is_refused(owner):
    value = owner.keys.get().value
    near_misses = [
        value[:-1],
        value + "0",
        value.upper(),
        value[3:],
        value + "\n",
        value[:19],
        "",
        "tc_\0",
        "tc_é\ud800",
    ]
    assert not any(authenticate(token, ORIGIN) for token in near_misses)


def test_regenerating_ends_the_old_value_and_keeps_the_agent(owner, signed_in, announced):
    key, browser = owner.keys.get(), signed_in(owner)
    before = authenticate(key.value, ORIGIN)
    assert announced(lambda: browser.post(f"/accounts/panel/keys/{key.pk}/regenerate/")) == {str(owner.pk)}
    assert not authenticate(key.value, ORIGIN)
    assert authenticate(owner.keys.get().value, ORIGIN) == before


def test_named_keys_are_revoked_one_at_a_time(owner, signed_in, announced):
    browser = signed_in(owner)
    first, laptop = browser.post("/accounts/panel/keys/", {"name": " Laptop "}).json()["keys"]
    assert authenticate(laptop["value"], ORIGIN).label == "Laptop"
    assert announced(lambda: browser.post(f"/accounts/panel/keys/{laptop['id']}/revoke/")) == {str(owner.pk)}
    assert not authenticate(laptop["value"], ORIGIN)
    assert authenticate(first["value"], ORIGIN)


@pytest.mark.parametrize(("name", "error"), [(" ", "a name"), ("x" * 61, "at most 60"), ("a\0", "Null")])
def test_a_bad_name_is_refused(owner, signed_in, name, error):
    assert error in signed_in(owner).post("/accounts/panel/keys/", {"name": name}).json()["error"]
    assert owner.keys.count() == 1


def test_keys_are_limited(owner, signed_in):
    Key.objects.bulk_create(Key(user=owner, name="spare") for _ in range(MAX_KEYS - 1))
    assert "at most 20" in signed_in(owner).post("/accounts/panel/keys/", {"name": "more"}).json()["error"]


def test_use_announces_nothing_and_disabling_does(owner, announced):
    value = owner.keys.get().value
    assert announced(lambda: authenticate(value, ORIGIN)) == set()
    owner.is_active = False
    assert announced(owner.save) == {str(owner.pk)}
    assert not authenticate(value, ORIGIN)
