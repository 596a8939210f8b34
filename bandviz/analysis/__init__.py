"""The one replicate runner, and what it runs: coverage, studies, diagnostics and catalogs."""
