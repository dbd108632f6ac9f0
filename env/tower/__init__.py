"""The tower: a generated world of made-up commands, each built from earlier ones. See docs/tower.md."""
