"""A tournament, told: tables for the terminal, a page for the browser, and a CSV sheet."""
