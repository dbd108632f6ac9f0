"""Users' own learners and tasks: loading them, noticing edits, and seeding what they draw from."""
