"""The steps in which models are asked. They need the entry's packages, so they load on demand."""
