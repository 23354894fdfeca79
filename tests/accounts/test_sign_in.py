import pytest
from django.core.cache import caches
from django.db.models.signals import pre_delete
from django.test import Client

from accounts.adapter import AccountAdapter
from accounts.credentials import authenticate
from accounts.models import Grant, User
from accounts.signals import DeletionRefused
from tests.support.server import PASSWORD, free_port

from .connector import ORIGIN, Connector
from .stand_ins import link_in

pytestmark = pytest.mark.django_db

NEW_PASSWORD = {"password1": "a different passphrase", "password2": "a different passphrase"}


@pytest.fixture
def with_mail(settings):
    settings.MAIL_ENABLED, settings.ACCOUNT_EMAIL_VERIFICATION = True, "mandatory"


def sign_up(browser, email="new@example.com", password=PASSWORD):
    return browser.post("/accounts/signup/", {"email": email, "password1": password}, follow=True)


def sign_in(browser, email="owner@example.com", password=PASSWORD, **fields):
    return browser.post("/accounts/login/", {"login": email, "password": password} | fields)


def is_signed_in(browser):
    return browser.get("/accounts/panel/").status_code == 200


def test_sign_up_lands_in_the_editor_for_thirty_days(client):
    assert sign_up(client, "New@Example.com").redirect_chain == [("/", 302)]
    cookie = sign_in(Client(), "NEW@example.COM").cookies["sessionid"]
    assert (cookie["httponly"], cookie["max-age"]) == (True, 30 * 24 * 3600)


@pytest.mark.parametrize(
    ("email", "password", "problem"),
    [
        ("OWNER@example.com", PASSWORD, "already has an account"),
        ("nobody", PASSWORD, "valid email"),
        ("x" * 250 + "@example.com", PASSWORD, "at most 254"),
        ("new@example.com", "short", "too short"),
        ("new@example.com", "password123", "too common"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_sign_up_says_why(client, owner, email, password, problem):
    assert problem in sign_up(client, email, password).text
    assert User.objects.count() == 1


def test_the_loser_of_a_double_click_is_asked_to_sign_in(client, monkeypatch):
    monkeypatch.setattr(
        AccountAdapter, "populate_username", lambda *_: User.objects.create_user("new@example.com")
    )
    page = sign_up(client)
    assert "has an account now" in page.text
    assert 'value="new@example.com"' in page.text


def test_closed_sign_up_makes_no_account_and_is_not_offered(client, settings):
    settings.ACCOUNT_SIGNUP_ENABLED = False
    assert "Sign-up is closed" in sign_up(client).text
    assert not User.objects.exists()
    assert "/accounts/signup/" not in client.get("/accounts/login/").text


@pytest.mark.parametrize("elsewhere", ["https://elsewhere.example/", "//localhost/", "javascript:alert(1)"])
def test_sign_in_leads_nowhere_but_here(client, owner, elsewhere):
    assert sign_in(client, next=elsewhere).url == "/"


def test_wrong_passwords_are_counted_in_the_database_for_all_workers(client, owner):
    for _ in range(5):
        assert "don’t match" in sign_in(client, password="wrong").text
    # As in another process: no cache object is shared with the earlier attempts.
    caches["default"] = caches.create_connection("default")
    assert "Too many wrong passwords" in sign_in(Client(REMOTE_ADDR="192.0.2.1")).text
    assert type(caches["default"]).__name__ == "DatabaseCache"


def test_a_disabled_account_is_told_so(client, owner):
    User.objects.update(is_active=False)
    assert "disabled" in client.get(sign_in(client).url).text
    assert not is_signed_in(client)


def test_signing_out_ends_that_session_only(owner, signed_in, announced):
    here, there, copy = signed_in(owner), signed_in(owner), Client()
    copy.cookies["sessionid"] = here.cookies["sessionid"].value
    assert announced(lambda: here.post("/accounts/logout/")) == {str(owner.pk)}
    assert [is_signed_in(browser) for browser in (here, copy, there)] == [False, False, True]


def test_changing_the_password_ends_other_sessions_and_keeps_keys(owner, signed_in, announced):
    here, there = signed_in(owner), signed_in(owner)
    form = {"oldpassword": PASSWORD} | NEW_PASSWORD
    assert announced(lambda: here.post("/accounts/password/change/", form)) == {str(owner.pk)}
    assert (is_signed_in(here), is_signed_in(there)) == (True, False)
    assert authenticate(owner.keys.get().value, ORIGIN)


def test_what_is_not_configured_is_not_offered(client, owner, mailoutbox):
    assert "Google" not in client.get("/accounts/login/").text
    assert "sends no mail" in client.post("/accounts/password/reset/", {"email": owner.email}).text
    assert not mailoutbox


@pytest.mark.usefixtures("with_mail")
class TestWithMail:
    def test_an_account_is_unusable_until_its_address_is_confirmed(self, client, mailoutbox):
        assert "Check your mail" in sign_up(client).text
        sign_in(other := Client(), "new@example.com")
        assert not is_signed_in(client)
        assert not is_signed_in(other)
        client.post(link_in(mailoutbox[0].body))
        assert is_signed_in(client)
        assert "no longer works" in client.get(link_in(mailoutbox[0].body)).text

    def test_no_page_tells_who_has_an_account(self, client, owner, mailoutbox):
        assert sign_up(Client(), owner.email).text == sign_up(Client()).text
        assert "already have" in mailoutbox[0].subject
        resets = [
            client.post("/accounts/password/reset/", {"email": e}).url
            for e in (owner.email, "no@example.com")
        ]
        assert resets[0] == resets[1]

    def test_a_reset_link_works_once_and_ends_other_sessions(self, client, owner, signed_in, mailoutbox):
        elsewhere = signed_in(owner)
        client.post("/accounts/password/reset/", {"email": owner.email})
        link = link_in(mailoutbox[0].body)
        client.post(client.get(link).url, NEW_PASSWORD)
        assert (is_signed_in(client), is_signed_in(elsewhere)) == (True, False)
        assert "no longer works" in Client().get(link).text

    def test_links_name_the_public_address_whatever_the_request_did(
        self, client, owner, settings, mailoutbox
    ):
        settings.PUBLIC_URL = "https://write.example"
        client.post("/accounts/password/reset/", {"email": owner.email}, HTTP_HOST="localhost:81")
        assert link_in(mailoutbox[0].body).startswith("https://write.example/accounts/password/reset/key/")

    def test_a_mail_server_that_is_down_gives_a_clear_page(self, client, settings):
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
        page = sign_up(client)
        assert (page.status_code, "could not be sent" in page.text) == (503, True)


class TestDeletion:
    def delete(self, browser, confirmation=PASSWORD):
        return browser.post("/accounts/panel/delete/", {"confirmation": confirmation})

    def test_it_takes_every_credential_with_it(self, owner, signed_in, announced):
        browser, key = signed_in(owner), owner.keys.get().value
        token = Connector(browser).connect()["access_token"]
        assert announced(lambda: self.delete(browser)) == {str(owner.pk)}
        assert not any([authenticate(key, ORIGIN), authenticate(token, ORIGIN), is_signed_in(browser)])
        assert not any([User.objects.exists(), Grant.objects.exists()])

    def test_it_needs_the_password_and_limits_guesses(self, owner, signed_in):
        errors = [
            self.delete(signed_in(owner), guess).json()["error"]
            for guess in ["", owner.email, *"abc", PASSWORD]
        ]
        assert errors[0] == "That is not your password."
        assert "Too many" in errors[-1]
        assert User.objects.exists()

    def test_without_a_password_it_needs_the_address(self, signed_in):
        browser = signed_in(User.objects.create_user("google@example.com"))
        assert self.delete(browser, "").status_code == 400
        assert self.delete(browser, "Google@example.com").status_code == 200

    @pytest.mark.django_db(transaction=True)
    def test_a_refusal_keeps_everything(self, owner, signed_in):
        def refuse(**_):
            raise DeletionRefused("The subscription could not be ended.")

        pre_delete.connect(refuse, sender=User)
        try:
            response = self.delete(browser := signed_in(owner))
        finally:
            pre_delete.disconnect(refuse, sender=User)
        assert response.json() == {"error": "The subscription could not be ended."}
        assert is_signed_in(browser)
        assert owner.keys.exists()
