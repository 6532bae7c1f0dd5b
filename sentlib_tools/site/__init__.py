"""The stored notebooks as a static site. Read in this order: markup, cells, notebook_page, search, pages, output."""
