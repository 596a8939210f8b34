"""A script that copies a web address to standard output: transfer.py URL MOST_BYTES SILENCE.

It has a process of its own for two reasons. Ending the process is the only deadline that holds at
every stage, from the name's look-up to the last byte. And on macOS the look-up of the system's
proxy crashes a forked process, such as a server's worker. It imports nothing of bandviz, so that
it starts quickly. On a failure, the last line of standard error is the cause.
"""

import ssl
import sys
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import certifi

TOO_SLOW = "The archive did not answer in time."


def transfer(url: str, most_bytes: int, silence_seconds: float) -> bytes:
    """The reply's body, cut at `most_bytes`."""
    context = ssl.create_default_context()
    # Python's own installer for macOS comes with no root certificates.
    context.load_verify_locations(certifi.where())
    try:
        request = Request(url, headers={"User-Agent": "bandviz"})
        response = urlopen(request, timeout=silence_seconds, context=context)
    except HTTPError as error:
        sys.exit(f"The archive answered with status {error.code}.")
    except TimeoutError:
        sys.exit(TOO_SLOW)
    except (OSError, HTTPException, ValueError):
        sys.exit("The archive cannot be reached: check the network and try again.")
    try:
        return bytes(response.read(most_bytes))
    except (OSError, HTTPException):
        sys.exit("The connection broke off: check the network and try again.")


if __name__ == "__main__":
    sys.stdout.buffer.write(transfer(sys.argv[1], int(sys.argv[2]), float(sys.argv[3])))
