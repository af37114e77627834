"""The `evalmargin` command."""

import typer

commands = typer.Typer()


@commands.callback()
def evalmargin() -> None:
    """Review model eval results, with honest intervals and measurement conditions."""


@commands.command()
def serve(host: str = "127.0.0.1", port: int = 8000) -> None:
    """Serve the dashboard."""
    import uvicorn

    from ..settings import Settings
    from ..web.application import create_app

    uvicorn.run(create_app(Settings()), host=host, port=port)


def main() -> None:
    commands()
