"""One module for each command, with `add_arguments` and `run`. `cli.main` lists them."""
