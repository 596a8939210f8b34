"""Write a deck or a lesson as one HTML file that needs no Python and no network."""

import argparse
import sys
from pathlib import Path

from tqdm import tqdm

from bandviz.cli.output import check_output
from bandviz.errors import InputError
from bandviz.saving import save_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("deck", metavar="DECK", help="a deck file, or a lesson's name")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.html")
    parser.add_argument("--theme", choices=("light", "dark"), default="light")
    parser.add_argument(
        "--with-data", action="store_true", help="agree to write the data that the deck holds"
    )


def run(options: argparse.Namespace) -> None:
    from bandviz.decks.files import open_deck
    from bandviz.web.export.document import export_document

    deck, output = open_deck(options.deck), options.output
    check_output(output, ["html", "htm"], options.deck)
    if names := sorted({step.data for step in deck.scenes if step.data}):
        warning = f"This deck holds your data ({', '.join(names)}), which the file will show."
        if not options.with_data:
            raise InputError(f"{warning} Add --with-data to write it.")
        print(warning, file=sys.stderr)
    with tqdm(total=len(deck.scenes), bar_format="{l_bar}{bar}", leave=False, disable=None) as bar:
        text = export_document(
            deck, options.theme, lambda share: bar.update(min(share, bar.total - bar.n))
        )
    page = text.encode()
    save_file(output, [page])
    print(f"Wrote {output}: {len(deck.scenes)} scenes, {len(page) / 1e6:.1f} MB.")
