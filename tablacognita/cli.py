"""The `tablacognita` command. Each subcommand imports what it needs, so that `stdio` starts quickly."""

import os
from pathlib import Path

import click

from accounts.owner import owner_of
from relay.web.browser import open_in_browser

from .data_folder import data_folder
from .folders.opened import OpenedFolders
from .standalone import DEFAULT_PORT
from .standalone.process import Standalone

PORT = click.IntRange(1, 65535)
EXISTING = click.Path(exists=True, path_type=Path)
standalone_port = click.option(
    "--port", type=PORT, metavar="N", default=DEFAULT_PORT, help="The standalone server's port."
)


@click.group(context_settings={"show_default": True, "help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tablacognita")
def main() -> None:
    """A Markdown editor in which you and any AI write together."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "tablacognita.settings.without_daphne"


@main.command()
@click.argument("folder", type=EXISTING, required=False)
@standalone_port
@click.option("--detach", is_flag=True, help="Keep running in the background, until `tablacognita stop`.")
def standalone(folder: Path | None, port: int, detach: bool) -> None:
    """Run the editor for you alone, and print a link that lets a browser in and opens FOLDER."""
    local, folder_id = Standalone(port), _open(folder)
    if detach:
        local.detach()
        local.announce(folder_id)
    else:
        local.run(folder_id)


@main.command("open")
@click.argument("path", type=EXISTING, required=False)
@standalone_port
def open_path(path: Path | None, port: int) -> None:
    """Open a folder or a file in your browser, and start the standalone server if none runs."""
    local, folder_id = Standalone(port), _open(path)
    local.ensure_running()
    launched = open_in_browser(local.owner.link_to_launch(local.url, folder_id))
    click.echo("Asked your browser to open the editor." if launched else "No browser was found.", err=True)
    local.announce(folder_id)


@main.command()
@click.argument("path", type=click.Path(path_type=Path))
def close(path: Path) -> None:
    """Stop serving a folder or a file that was opened."""
    if not OpenedFolders(data_folder()).close(path):
        raise click.ClickException(f"{path.resolve()} is not open.")
    click.echo("Closed.")


def _open(path: Path | None) -> str | None:
    return OpenedFolders(data_folder()).open(path) if path else None


@main.command()
def key() -> None:
    """Print the key that standalone's MCP endpoint needs."""
    click.echo(owner_of(data_folder()).key)


@main.command()
@standalone_port
def stop(port: int) -> None:
    """Stop the standalone server."""
    click.echo("Stopped." if Standalone(port).stop() else f"No standalone server runs on port {port}.")


@main.command()
@standalone_port
@click.option("--url", help="A hosted server to use instead, with the key in TABLACOGNITA_KEY.")
def stdio(port: int, url: str | None) -> None:
    """Speak MCP on standard input and output, for a desktop client.

    Forwards to the standalone server, and starts it if none runs.
    """
    from relay.stdio import Upstream, forward

    if url:
        try:
            upstream = Upstream(url, key=os.environ.get("TABLACOGNITA_KEY", "").strip())
        except ValueError as error:
            raise click.ClickException(str(error)) from None
    else:
        local = Standalone(port)
        local.ensure_running()
        upstream = Upstream(local.url, local.owner.key, revive=local.ensure_running)
    forward(upstream)


@main.command()
@click.option("--url", required=True, help="The hosted server, with the key in TABLACOGNITA_KEY.")
@click.option(
    "--agent", "agents", multiple=True, metavar="NAME", help="Offer only this agent, such as claude."
)
@click.option("--model-url", metavar="URL", help="A model's address, such as http://localhost:11434/v1.")
@click.option("--model", metavar="NAME", help="Offer this model in place of the agents.")
def listen(url: str, agents: tuple[str, ...], model_url: str | None, model: str | None) -> None:
    """Answer your requests on a hosted server with the agents, or a model, on this computer."""
    from assistant.listening import command

    command.listen(url, agents, model_url, model)


@main.command()
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", type=PORT, metavar="N", default=8000, help="The port to listen on.")
@click.option("--workers", type=click.IntRange(1), metavar="N", default=1, help="Several need REDIS_URL.")
def serve(host: str, port: int, workers: int) -> None:
    """Run the service for many users, with sign-in."""
    from . import server

    server.serve(host, port, workers)


@main.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run a management command, such as adduser."""
    from django.core.management import execute_from_command_line

    os.environ["DJANGO_SETTINGS_MODULE"] = "tablacognita.settings"
    execute_from_command_line(["tablacognita manage", *arguments])
