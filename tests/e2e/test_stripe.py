"""Paying for Pro: the real stripe and dj-stripe code on PostgreSQL, against a stand-in for Stripe."""

import random
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import httpx2
import psycopg
import pytest
from playwright.sync_api import expect

from tests.support.account import Panel, new_address
from tests.support.agent import Agent
from tests.support.command import command_server, failure
from tests.support.database_0_2 import SECRET, restore_postgresql, restore_sqlite
from tests.support.ports import reserved_port
from tests.support.server import PASSWORD, Server
from tests.support.services import Postgres
from tests.support.stripe import KEY, MONTH, Stripe
from tests.support.tab import sign_in

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def stripe():
    with Stripe() as stripe:
        yield stripe


@pytest.fixture(scope="module")
def shop(tmp_path_factory, stripe):
    """A server that had an account in release 0.2.0."""
    folder, port = tmp_path_factory.mktemp("shop"), reserved_port()
    with Postgres() as postgres:
        env = {"DATABASE_URL": postgres.url, "TABLACOGNITA_PUBLIC_URL": f"http://127.0.0.1:{port}"}
        server = command_server(folder, "serve", env=env | SECRET | stripe.env, port=port)
        server.early_account = restore_postgresql(postgres.url)
        server.manage("setupstripe")
        with server:
            yield server


def query(server, sql):
    with psycopg.connect(server.env["DATABASE_URL"]) as connection:
        return connection.execute(sql).fetchall()


def let_days_pass(server, subscription, days):
    """For what the server has stored of this subscription."""
    earlier = f"period_end = period_end - interval '{days} days'"
    own = f"customer_id = '{subscription['customer']}'"
    assert query(server, f"UPDATE billing_membership SET {earlier} WHERE {own} RETURNING 1")


def end_waits(server):
    query(server, "DELETE FROM accounts_cache RETURNING 1")


class Writer:
    """A new account, making the Account panel's requests."""

    def __init__(self, http):
        self.http, self.email = http, new_address()
        http.get("/accounts/signup/")
        assert self.post("/accounts/signup/", data={"email": self.email, "password1": PASSWORD}).is_redirect

    def post(self, path, **options):
        return self.http.post(path, headers={"X-CSRFToken": self.http.cookies["csrftoken"]}, **options)

    def plan(self):
        return self.http.get("/billing/plan/").json()

    def upgrade(self):
        return self.post("/billing/upgrade/").json()["url"]

    def delete(self):
        return self.post("/accounts/panel/delete/", data={"confirmation": PASSWORD})

    def account_id(self):
        return self.http.get("/accounts/panel/").json()["id"]


@contextmanager
def operator_of(server):
    """Gives a function that posts a form under the admin's Users, and returns the page that follows."""
    email = new_address()
    server.manage("adduser", email, "--password", PASSWORD, "--operator")
    with httpx2.Client(base_url=server.url, timeout=60, follow_redirects=True) as http:

        def post(path, **form):
            return http.post(path, data=form, headers={"X-CSRFToken": http.cookies["csrftoken"]}).text

        http.get("/accounts/login/")
        post("/accounts/login/", login=email, password=PASSWORD)
        yield lambda path="", **form: post(f"/admin/accounts/user/{path}", **form)


@pytest.fixture
def writer(shop, stripe):
    stripe.take_events()
    with httpx2.Client(base_url=shop.url, timeout=60) as http:
        yield Writer(http)
    stripe.is_down, stripe.before_reply = False, lambda call: None


@pytest.fixture
def subscription(writer, stripe):
    subscription = stripe.pay(writer.upgrade())
    stripe.deliver()
    assert writer.plan()["tier"] == "pro"
    return subscription


def test_a_writer_upgrades_for_a_second_agent_and_later_cancels(shop, stripe, new_profile):
    account = shop.early_account
    page = new_profile().new_page()
    sign_in(page, shop.url, account)
    with Agent(shop.url, account.key, "first") as first, Agent(shop.url, account.key, "second") as second:
        first.attempt("list_sessions")
        refusal = second.refusal("list_sessions")
        assert refusal["code"] == "AGENT_LIMIT_REACHED"
        assert "$4.99" in refusal["message"]

        Panel(page).press("Upgrade to Pro")
        stripe.pages_deliver = False
        page.get_by_role("button", name="Subscribe").click()
        expect(page.get_by_text("Pro is on its way")).to_be_in_viewport()
        expect(page.get_by_role("button", name="Upgrade to Pro")).to_have_count(0)
        stripe.pages_deliver = True
        stripe.deliver()
        expect(page.get_by_text("Renews on")).to_be_in_viewport()
        assert second.call("get_capabilities")["tier"] == "pro"

        page.get_by_role("button", name="Manage Subscription").click()
        page.get_by_role("button", name="Cancel subscription").click()
        expect(page.get_by_text("The paid period ends on")).to_be_visible()
        assert second.call("get_capabilities")["tier"] == "pro"

        [customer] = stripe.all("customer", email=account.email)
        stripe.end(*stripe.all("subscription", customer=customer["id"]))
        stripe.deliver()
        assert first.call("get_capabilities")["tier"] == "free"


def test_setting_up_again_mends_and_adds_nothing(shop, stripe):
    [endpoint] = stripe.all("webhook_endpoint")
    address = endpoint["url"]
    endpoint.update(status="disabled", url="https://old.example.com/")
    assert address in shop.manage("setupstripe")
    assert (endpoint["status"], endpoint["url"]) == ("enabled", address)
    assert query(shop, "SELECT secret FROM djstripe_webhookendpoint") == [(endpoint["secret"],)]
    [price] = stripe.all("price")
    assert (price["unit_amount"], price["currency"], price["recurring[interval]"]) == (499, "usd", "month")
    [portal] = stripe.all("billing_portal.configuration")
    assert portal["features[subscription_cancel][mode]"] == "at_period_end"


def test_clicking_upgrade_many_times_makes_one_subscription(writer, stripe):
    together = threading.Barrier(4, timeout=6)
    waiting = {"POST customers": 4, "GET checkout/sessions": 4}

    def keep_in_step(call):
        with stripe.lock:
            waiting[call] = left = waiting.get(call, 0) - 1
        if left >= 0:
            together.wait()

    stripe.before_reply = keep_in_step
    with ThreadPoolExecutor(4) as pool:
        [checkout] = set(pool.map(lambda _: writer.upgrade(), range(4)))
    [customer] = stripe.all("customer", email=writer.email)
    checkouts = stripe.all("checkout.session", customer=customer["id"])
    assert [each["status"] for each in checkouts] == ["open", "expired", "expired", "expired"]
    stripe.pay(checkout)
    assert "billing_portal" in writer.upgrade()
    assert not stripe.all("checkout.session", customer=customer["id"], status="open")
    assert writer.plan()["tier"] == "free"
    stripe.deliver()
    assert writer.plan()["tier"] == "pro"


def test_events_may_come_twice_late_in_any_order_and_at_once(writer, stripe):
    old = stripe.pay(writer.upgrade())
    stripe.change(old, status="past_due")
    stripe.change(old, status="active")
    stripe.end(old)
    created, *history = stripe.take_events()
    stripe.deliver([history[-1], created, created])
    assert writer.plan()["tier"] == "free"

    stripe.change(stripe.pay(writer.upgrade()))
    events = (stripe.take_events() + history) * 2
    random.Random(1).shuffle(events)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda event: stripe.deliver([event]), events))
    assert writer.plan()["summary"].startswith("Renews on")


def test_an_answer_that_was_overtaken_does_not_stay(writer, stripe, subscription):
    def overtake(call):
        stripe.before_reply = lambda call: None
        stripe.change(subscription, status="active")
        stripe.deliver()

    stripe.change(subscription, status="unpaid")
    stripe.before_reply = overtake
    stripe.deliver()
    assert (subscription["status"], writer.plan()["tier"]) == ("active", "pro")


def test_a_failed_payment_keeps_pro_until_stripe_gives_up(writer, stripe, subscription):
    for status, tier, words, action in [
        ("past_due", "pro", "payment failed", "Manage Subscription"),
        ("unpaid", "free", "on hold", "Manage Subscription"),
        ("active", "pro", "Renews on", "Manage Subscription"),
        ("canceled", "free", "$4.99 a month", "Upgrade to Pro"),
    ]:
        stripe.change(subscription, status=status)
        stripe.deliver()
        plan = writer.plan()
        assert (plan["tier"], plan["action"]["label"]) == (tier, action)
        assert words in plan["summary"]


def test_a_subscription_left_past_due_loses_pro_until_it_is_paid(shop, writer, stripe, subscription):
    stripe.change(subscription, status="past_due")
    stripe.deliver()
    let_days_pass(shop, subscription, 13)
    assert writer.plan()["tier"] == "pro"
    let_days_pass(shop, subscription, 2)
    assert writer.plan()["tier"] == "free"

    # Stripe starts each new period, paid or not.
    subscription["items"]["data"][0]["current_period_end"] += MONTH
    stripe.change(subscription)
    stripe.deliver()
    plan = writer.plan()
    assert (plan["tier"], plan["action"]["label"]) == ("free", "Manage Subscription")
    assert "on hold" in plan["summary"]

    stripe.change(subscription, status="active")
    stripe.deliver()
    assert writer.plan()["tier"] == "pro"


def test_the_panel_makes_up_for_webhooks_that_never_come(shop, writer, stripe):
    checkout = stripe.objects[writer.upgrade().rsplit("/", 1)[1]]
    writer.http.get(checkout["success_url"])
    end_waits(shop)
    assert writer.plan()["action"]["label"] == "Upgrade to Pro"

    subscription = stripe.pay(checkout["url"])
    writer.http.get(checkout["success_url"])
    stripe.is_down = True
    end_waits(shop)
    assert "on its way" in writer.plan()["summary"]
    stripe.is_down = False
    end_waits(shop)
    assert writer.plan()["tier"] == "pro"

    stripe.end(subscription)
    let_days_pass(shop, subscription, 31)
    end_waits(shop)
    assert writer.plan()["tier"] == "free"


def test_a_disabled_account_is_not_charged_again(shop, writer, stripe, subscription):
    disabling = {"action": "disable", "_selected_action": writer.account_id()}
    with operator_of(shop) as admin:
        stripe.is_down = True
        assert "will be charged again" in admin(**disabling)
        assert writer.http.get("/billing/plan/").status_code == 401
        stripe.is_down = False
        assert "will not renew" in admin(**disabling)
    assert subscription["cancel_at_period_end"]
    stripe.deliver()


def test_forged_events_change_nothing_with_or_without_debug(shop, writer, stripe):
    stripe.pay(writer.upgrade())
    [event] = stripe.take_events()
    stored = query(shop, "SELECT count(*) FROM djstripe_webhookeventtrigger")
    forgeries = [
        {"secret": "whsec_guess"},
        {"secret": "whsec_guess", "headers": {"X-Djstripe-Webhook-Secret": "whsec_guess"}},
        {"headers": {"Stripe-Signature": ""}},
        {"headers": {"Stripe-Signature": b"t=1,v1=\xe9"}},
        {"age": 600},
    ]
    with Server(shop.folder, shop.env | {"TABLACOGNITA_DEBUG": "1"}) as debugging:
        for server in (shop, debugging):
            assert {stripe.post(event, to=server.url, **forgery).status_code for forgery in forgeries} == {
                400
            }
    assert writer.plan()["tier"] == "free"
    assert query(shop, "SELECT count(*) FROM djstripe_webhookeventtrigger") == stored
    stripe.deliver([event])
    assert writer.plan()["tier"] == "pro"


def test_an_outage_is_reported_and_the_repeated_event_counts(writer, stripe):
    stripe.pay(writer.upgrade())
    stripe.is_down = True
    assert "Nothing was charged" in writer.post("/billing/upgrade/").json()["error"]
    assert stripe.post(*stripe.outbox).status_code == 500
    stripe.is_down = False
    stripe.deliver()
    assert writer.plan()["tier"] == "pro"


def test_reconciling_makes_up_for_missed_events(shop, writer, stripe, subscription):
    stripe.end(subscription)
    assert "Invalid API Key" in failure(
        shop, "manage", "reconcilestripe", env={"TABLACOGNITA_STRIPE_SECRET_KEY": KEY + "x"}
    )
    assert writer.plan()["tier"] == "pro"
    assert "Corrected: 1." in shop.manage("reconcilestripe")
    assert writer.plan()["tier"] == "free"


def test_a_customer_that_stripe_no_longer_knows_is_replaced(writer, stripe):
    writer.upgrade()
    [lost] = stripe.all("customer", email=writer.email)
    del stripe.objects[lost["id"]]
    stripe.pay(writer.upgrade())
    stripe.deliver()
    assert writer.plan()["tier"] == "pro"


def test_deleting_an_account_ends_its_subscription_or_does_not_happen(shop, writer, stripe, subscription):
    stripe.is_down = True
    assert "could not end the subscription" in writer.delete().json()["error"]
    assert writer.plan()["tier"] == "pro"
    stripe.is_down = False
    assert writer.delete().is_success
    assert subscription["status"] == "canceled"
    stripe.deliver()
    assert not stripe.all("customer", email=writer.email)


def test_the_secret_key_is_not_copied_into_the_database(shop, subscription):
    assert query(shop, "SELECT * FROM djstripe_apikey") == []


def test_on_sqlite_no_writer_waits_while_stripe_answers(tmp_path):
    could_write = []

    def try_to_write(call):
        with closing(sqlite3.connect(tmp_path / "db.sqlite3", timeout=0)) as database:
            try:
                database.execute("BEGIN IMMEDIATE")
                could_write.append((call, True))
            except sqlite3.OperationalError:
                could_write.append((call, False))

    port = reserved_port()
    with Stripe() as stripe:
        early_account = restore_sqlite(tmp_path / "db.sqlite3")
        env = stripe.env | SECRET | {"TABLACOGNITA_PUBLIC_URL": f"http://127.0.0.1:{port}"}
        server = command_server(tmp_path, "serve", env=env, port=port)
        stripe.before_reply = try_to_write
        assert f"{server.url}/stripe/webhook/" in server.manage("setupstripe")
        server.manage("migrate", "--check")
        with server, operator_of(server) as admin, Agent(server.url, early_account.key) as agent:
            assert agent.call("get_capabilities")["limits"]["max_agents"] == 1

            def disable_and_delete(writer):
                page = writer.account_id()
                no_rows = {
                    f"{rows}-{n}_FORMS": 0 for rows in ("keys", "grants") for n in ("TOTAL", "INITIAL")
                }
                disabled = admin(f"{page}/change/", **no_rows)
                assert "was deleted" in admin(f"{page}/delete/", post="yes")
                assert "will not renew" in disabled

            for delete in (Writer.delete, disable_and_delete):
                with httpx2.Client(base_url=server.url, timeout=60) as http:
                    writer = Writer(http)
                    subscription = stripe.pay(writer.upgrade())
                    stripe.deliver()
                    assert writer.plan()["tier"] == "pro"
                    delete(writer)
                assert subscription["status"] == "canceled"
    assert ("GET subscriptions", True) in could_write
    assert [call for call, could in could_write if not could] == []
