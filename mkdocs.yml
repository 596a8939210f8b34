site_name: bandviz
site_dir: build/manual
# The manual then opens from a folder on disk too.
use_directory_urls: false
theme:
  # The theme would fetch its fonts from the network.
  font: false
  features: [navigation.sections, content.code.copy]
markdown_extensions:
  - pymdownx.superfences
  - toc: {permalink: true}
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            docstring_section_style: list
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            filters: ["!^_"]
nav:
  - index.md
  - tutorial.md
  - gallery.md
  - The course: course/index.html
  - Teach: [teaching.md, motion.md, decks.md, site.md, laboratory.md, noise.md, studies.md]
  - Your data: [own-data.md, answers.md, library.md, saving.md]
  - Methods:
      [credible-bands.md, local-band.md, methods.md, balls-and-probes.md, peaks.md, catalogs.md, cmb.md]
  - Look up: [scenes.md, reference.md, sources.md, deployment.md, performance.md, architecture.md]
