"""Read people's files, write ours whole or not at all, and check a format's version."""
