"""The files of a run folder, and their format versions. docs/formats.md describes them."""
