"""Write a deck or a lesson as one HTML file that needs no Python and no network."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from tqdm import tqdm

from bandviz.cli.output import check_output
from bandviz.decks.files import open_deck, talks
from bandviz.decks.model import Deck
from bandviz.errors import InputError
from bandviz.saving import save_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("deck", metavar="DECK", help="a deck file, or a lesson's name")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.html")
    parser.add_argument("--theme", choices=("light", "dark"), default="light")
    add_data_flag(parser)


def add_data_flag(parser: argparse.ArgumentParser) -> None:
    text = "agree to write the data that a deck holds"
    parser.add_argument("--with-data", action="store_true", help=text)


def check_consent(decks: Iterable[Deck], agreed: bool, written: str) -> None:
    """A user's data are written only if that is `agreed`. The shipped talks' data are public."""
    own = [deck for deck in decks if deck not in talks().values()]
    if names := sorted({step.data for deck in own for step in deck.scenes if step.data}):
        warning = f"A deck holds your data ({', '.join(names)}), which the {written} will show."
        if not agreed:
            raise InputError(f"{warning} Add --with-data to write it.")
        print(warning, file=sys.stderr)


def run(options: argparse.Namespace) -> None:
    from bandviz.web.export.document import export_document

    deck, output = open_deck(options.deck), options.output
    check_output(output, ["html", "htm"], options.deck)
    check_consent([deck], options.with_data, "file")
    with tqdm(total=1, bar_format="{l_bar}{bar}", leave=False, disable=None) as bar:
        text = export_document(deck, options.theme, lambda share: bar.update(min(share, 1 - bar.n)))
    page = text.encode()
    save_file(output, [page])
    print(f"Wrote {output}: {len(deck.scenes)} scenes, {len(page) / 1e6:.1f} MB.")
