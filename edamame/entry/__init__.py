"""Pack the competition entry, and check that it is ready."""
