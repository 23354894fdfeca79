"""The pages that send mail say whether they did, and never who has an account."""

import pytest
from django.test import Client

from accounts.models import User
from tests.support.loopback import serving
from tests.support.ports import reserved_port

from .stand_ins import Smtp, link_in
from .steps import ask_for_reset, is_signed_in, sign_in, sign_up

pytestmark = pytest.mark.usefixtures("with_mail")

SENT = "We sent you"


@pytest.fixture(params=["unreachable", "full"])
def break_mail(request, settings):
    """Gives a function that breaks mail, and returns one that mends it."""
    working = settings.EMAIL_BACKEND
    with serving(Smtp, is_full=True) as full:
        settings.EMAIL_HOST = "127.0.0.1"
        settings.EMAIL_PORT = full.port if request.param == "full" else reserved_port()

        def break_it():
            settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
            return lambda: setattr(settings, "EMAIL_BACKEND", working)

        yield break_it


def seen(page):
    return page.status_code, page.redirect_chain, page.text, sorted(page.client.cookies)


def test_an_account_is_unusable_until_its_address_is_confirmed(client, mailoutbox):
    assert "Check your mail" in sign_up(client).text
    sign_in(other := Client(), "new@example.com")
    assert not is_signed_in(client)
    assert not is_signed_in(other)
    client.post(link_in(mailoutbox[0].body))
    assert is_signed_in(client)
    assert "no longer works" in client.get(link_in(mailoutbox[0].body)).text


def test_confirming_again_reports_success_and_signs_nobody_in(client, mailoutbox):
    sign_up(Client())
    link = link_in(mailoutbox[0].body)
    for _ in range(2):
        assert "You have confirmed new@example.com" in client.post(link, follow=True).text
    assert not is_signed_in(client)
    assert "no longer works" in client.post(link.replace(":", ":x").replace(":x//", "://")).text


def test_no_page_tells_who_has_an_account(owner, mailoutbox):
    assert seen(sign_up(Client(), owner.email)) == seen(sign_up(Client()))
    assert "already have" in mailoutbox[0].subject
    # Past the limit on mail to one address.
    for _ in range(6):
        assert seen(sign_up(Client(), owner.email)) == seen(sign_up(Client(), "new@example.com"))
    known = User.objects.create_user("known@example.com").email
    for _ in range(6):
        assert seen(ask_for_reset(Client(), known)) == seen(ask_for_reset(Client(), "no@example.com"))


@pytest.mark.parametrize("ask", [ask_for_reset, sign_up])
def test_nor_does_any_while_mail_is_down(owner, break_mail, ask):
    break_mail()
    known, unknown = ask(Client(), owner.email), ask(Client(), "new@example.com")
    assert seen(known) == seen(unknown)
    assert (known.status_code, "could not be sent" in known.text) == (503, True)
    # An account left by the sign-up would give itself away here.
    assert "don’t match" in sign_in(Client(), "new@example.com").text


def test_a_page_says_that_a_link_was_sent_only_if_one_was(client, break_mail, mailoutbox):
    def says_sent(attempt):
        before = len(mailoutbox)
        said = SENT in attempt().text
        assert said == (len(mailoutbox) > before)
        return said

    def resend():
        return sign_in(client, "new@example.com", follow=True)

    for path in ["/accounts/confirm-email/", "/accounts/password/reset/done/"]:
        assert "Check your mail" not in client.get(path, follow=True).text
    assert says_sent(lambda: sign_up(client))
    mend = break_mail()
    assert not says_sent(resend)
    mend()
    assert [says_sent(resend) for _ in range(6)] == [True] * 5 + [False]
    assert "No mail was sent" in resend().text


def test_links_name_the_public_address_whatever_the_request_did(client, owner, settings, mailoutbox):
    settings.PUBLIC_URL = "https://write.example"
    ask_for_reset(client, HTTP_HOST="localhost:81")
    assert link_in(mailoutbox[0].body).startswith("https://write.example/accounts/password/reset/key/")
