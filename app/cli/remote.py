"""An evalmargin server, through the client that users have too."""

from evalmargin import Client

# The answer to a large import comes only once it is read and saved.
ANSWER_SECONDS = 3600


def remote(server: str, token: str | None) -> Client:
    return Client(server, token, timeout=ANSWER_SECONDS)
