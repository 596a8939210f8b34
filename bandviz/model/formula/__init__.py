"""A typed formula in x. It becomes a tree of the operations in one table, and is never run."""
