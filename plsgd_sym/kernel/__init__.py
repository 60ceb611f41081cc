"""The trusted core: it replays certificates in exact arithmetic, and never searches."""
