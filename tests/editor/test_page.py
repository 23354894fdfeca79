import pytest

from editor.built import DIST


def policy_of(response):
    directives = (directive.split() for directive in response["Content-Security-Policy"].split(";"))
    return {name: set(sources) for name, *sources in directives}


def test_the_editor_runs_only_its_own_scripts_and_styles(client, settings):
    settings.STANDALONE = True
    response = client.get("/")
    policy = policy_of(response)
    assert policy["default-src"] == policy["base-uri"] == policy["frame-ancestors"] == {"'none'"}
    assert policy["script-src"] == {"'self'", "'wasm-unsafe-eval'"}
    assert policy["form-action"] == policy["font-src"] == {"'self'"}
    [nonce] = policy["style-src"] - {"'self'"}
    assert f'nonce="{nonce[7:-1]}"' in response.text
    assert nonce not in policy_of(client.get("/"))["style-src"]


@pytest.mark.django_db
def test_other_pages_reach_no_other_host(client):
    sources = set().union(*policy_of(client.get("/accounts/login/")).values())
    assert sources == {"'none'", "'self'", "data:"}


def test_the_service_worker_is_checked_for_changes(client):
    response = client.get("/service-worker.js")
    assert (response["Content-Type"], response["Cache-Control"]) == ("text/javascript", "no-cache")


def test_the_notices_cover_eager_lazy_and_font_packages():
    notices = (DIST / "third-party-licences.txt").read_text()
    for expected in [
        "\n@codemirror/view ",
        "\nkatex ",
        "\nmermaid ",
        "\nonnxruntime-web ",
        "OPEN FONT LICENSE",
    ]:
        assert expected in notices
    # This package ships no licence file.
    runtime = notices.split("\nonnxruntime-web ")[1].split("=" * 80)[0]
    assert "(c) Microsoft" in runtime
    assert "Permission is hereby granted" in runtime
