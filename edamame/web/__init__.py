"""The browser game: a local server, and the page that it serves."""
