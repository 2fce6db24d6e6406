"""The routes under /api. They serve the page."""
