from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from assistant import allowance
from assistant.models import DailyUse
from tablacognita.settings.assistant import AssistantVariables


@pytest.fixture
def read(monkeypatch):
    def read(**values):
        for name, value in values.items():
            monkeypatch.setenv(f"TABLACOGNITA_ASSISTANT_{name}", value)
        return AssistantVariables()

    return read


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"MODEL": "m"}, "also needs TABLACOGNITA_ASSISTANT_URL"),
        ({"KEY": "s3cret"}, "also needs TABLACOGNITA_ASSISTANT_MODEL and TABLACOGNITA_ASSISTANT_URL"),
        ({"PROVIDER": "gemini", "MODEL": "m"}, "also needs TABLACOGNITA_ASSISTANT_KEY"),
        ({"URL": "https://me:s3cret@example.com", "MODEL": "m"}, "TABLACOGNITA_ASSISTANT_URL: give"),
        ({"HOSTS": "https://example.com/s3cret"}, "TABLACOGNITA_ASSISTANT_HOSTS: give"),
        ({"ALLOWANCE": "0"}, "TABLACOGNITA_ASSISTANT_ALLOWANCE"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(read, values, words):
    with pytest.raises(SystemExit, match=words) as stopped:
        read(**values)
    assert "s3cret" not in str(stopped.value)


def test_hosts(read):
    assert len(read().assistant_hosts) == 4
    assert read(HOSTS="Example.com:443, [::1]:80").assistant_hosts == ["example.com", "[::1]:80"]
    assert read(HOSTS="none").assistant_hosts == []


def test_the_count_starts_afresh_each_day_and_shows_in_the_admin(db, client):
    user = User.objects.create_superuser("owner@example.com")
    for days, requests in [(1, 50), (30, 9)]:
        DailyUse.objects.create(user=user, day=timezone.now().date() - timedelta(days), requests=requests)
    assert allowance.spend(str(user.pk))
    assert allowance.requests_left(str(user.pk)) == 49
    assert DailyUse.objects.count() == 2
    client.force_login(user)
    page = client.get(f"/admin/accounts/user/{user.pk}/change/")
    assert "Today: 1 of 50. Last 30 days: 51." in page.text
