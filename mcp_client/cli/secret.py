"""`secret set`, `secret list` and `secret remove`."""

import sys
from typing import Annotated

import typer

from mcp_client.cli.output import say

app = typer.Typer(help="Keep passwords and TOTP seeds that agents enter by name, and never see.", no_args_is_help=True)


@app.command("set")
def set_secret(
    name: str,
    site: Annotated[list[str], typer.Option(metavar="HOST", help="With its subdomains. May be repeated.")],
    totp: Annotated[bool, typer.Option("--totp", help="The value is a seed; the current code is entered.")] = False,
    user: Annotated[str | None, typer.Option(metavar="NAME", help="For HTTP authentication.")] = None,
) -> None:
    """Store or replace a secret. The value comes from a prompt or from stdin."""
    from bridge.shared import secret_store

    secret = secret_store.describe_secret(name, site, totp=totp, user=user)
    if sys.stdin.isatty():
        value = typer.prompt("Seed" if totp else "Password", hide_input=True, err=True)
    else:
        value = sys.stdin.read().removesuffix("\n").removesuffix("\r")
    stored = secret_store.set_secret(name, secret, value)
    in_file = f"the owner-only file {secret_store.secrets_path()}, unencrypted, as there is no keyring"
    place = "the system's keyring" if stored.value is None else in_file
    say(f"Stored {name} for {', '.join(stored.sites)} in {place}.")


@app.command("list")
def list_secrets() -> None:
    """Show each secret's name, kind, sites and store, but not its value."""
    from bridge.shared.secret_store import stored_secrets

    secrets = stored_secrets()
    for name, secret in sorted(secrets.items()):
        kind = "TOTP seed" if secret.totp else f"password of {secret.user}" if secret.user else "password"
        say(f"{name}: {kind} for {', '.join(secret.sites)}, in the {'keyring' if secret.value is None else 'file'}")
    if not secrets:
        say("There are no secrets. Add one with `browser-bridge secret set NAME --site HOST`.")


@app.command("remove")
def remove_secret(name: str) -> None:
    """Delete a secret."""
    from bridge.shared import secret_store

    secret_store.remove_secret(name)
    say(f"Removed {name}.")
