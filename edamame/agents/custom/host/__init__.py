"""The one host for outside code: an entrant's functions, and a rival's classes.

`process.py` is our end. It starts `warden.py`, which starts `child.py`, where the outside code
runs. The two ends trade lines of JSON. All three need the standard library alone.
"""
