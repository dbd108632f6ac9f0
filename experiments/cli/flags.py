"""Command lines from frozen dataclasses: one definition gives the flag, its help and the saved setting."""

import argparse
import ast
import contextlib
import dataclasses
import inspect
import itertools
import re
import shlex
import textwrap
import typing
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple, NoReturn, TypeVar

from agents.checks import suggestion
from experiments.cli import values
from experiments.cli.errors import BadInput, as_bad_input

T = TypeVar("T")


class Flag(NamedTuple):
    """How a field is written, where its type does not say enough: `Annotated[str, Flag("NAME")]`."""

    metavar: str | None = None
    aliases: tuple[str, ...] = ()
    positional: bool = False
    once: bool = False
    """Refuse a repeat. Of other flags, the last one counts."""


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def parse(kind: type[T], words: Sequence[str], name: str, description: str | None) -> T:
    """The whole command line of `python -m experiments.NAME`, where one dataclass holds its flags."""
    line = CommandLine(words, name, description)
    line.add(kind)
    line.read()
    return line.build(kind)


def peek(kind: type, words: Sequence[str], *names: str) -> dict[str, Any]:
    """Those of these fields that are given, read ahead because they decide which other flags there are."""
    line = CommandLine([word for word in words if word not in ("-h", "--help")])
    line.add(kind, only=names)
    line.parse_known_args(line.words)
    return line.given(kind)


class CommandLine(argparse.ArgumentParser):
    """`add` the dataclasses, `read` the words, then ask what was `given` for each."""

    def __init__(self, words: Sequence[str], name: str = "", description: str | None = None) -> None:
        super().__init__(
            prog=f"python -m experiments.{name}",
            description="\n\n".join(map(textwrap.fill, (description or "").split("\n\n"))),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
            conflict_handler="resolve",
        )
        self._negative_number_matcher = re.compile(r"-(\.?\d|inf)")  # Its own takes -1e-3 for a flag.
        self.words = [re.sub(r"^--[^=]*", lambda name: name[0].replace("_", "-"), word) for word in words]
        self._helping = not {"-h", "--help"}.isdisjoint(words)
        self._flags = ["--help"]
        self._fields: dict[type, dict[str, tuple[str, Any]]] = {}
        self._texts: dict[str, list[list[str]]] = {}

    def add(
        self,
        kind: type,
        only: Collection[str] = (),
        without: Collection[str] = (),
        prefix: str = "",
        lists: bool = False,
        defaults: dict[str, Any] | None = None,
    ) -> None:
        """Add a flag for each field. With `lists` each takes several values, for `given_lists`.

        With a `prefix`, a field is --PREFIX.NAME, and also --NAME unless another dataclass has that flag.
        """
        types, found = typing.get_type_hints(kind, include_extras=True), self._fields.setdefault(kind, {})
        group = self.add_argument_group((kind.__doc__ or "").partition("\n")[0].removesuffix("."))
        about = dict(_field_docstrings(kind)) if self._helping else {}
        for field in dataclasses.fields(kind):
            name, type_ = field.name, types[field.name]
            if name in without or (only and name not in only) or not values.can_be_typed(type_):
                continue
            marks = next(iter(getattr(type_, "__metadata__", ())), Flag())
            default = (defaults or {}).get(name, field.default)
            key = flag(f"{prefix}.{name}" if prefix else name)
            found[name] = key, type_
            options: dict[str, Any] = {
                "action": self._collector(key, marks.once),
                "metavar": marks.metavar or _metavar(type_),
                "help": f"{about.get(name, '')} {_default_text(default)}".strip().replace("%", "%%"),
                "nargs": "+" if lists or values.item_type(type_) else 1,
            }
            if marks.positional:
                options["nargs"] = "+" if default is dataclasses.MISSING else "*" if default == () else "?"
                group.add_argument(name, **options)
                continue
            stems = [name]
            if values.is_switch(type_):
                stems, options["nargs"] = [name, f"no_{name}"], "*" if lists else 0
            spellings = [flag(f"{prefix}.{stem}" if prefix else stem) for stem in stems]
            if prefix and flag(name) not in self._flags:
                group.add_argument(*spellings, **options).help = argparse.SUPPRESS
                spellings = list(map(flag, stems))
            group.add_argument(*spellings, *marks.aliases, **options)
            if not prefix:
                self._flags += [*spellings, *marks.aliases]

    def read(self, hint: Callable[[str], str] = lambda flag: "") -> None:
        """`hint` may end the message about an unknown flag."""
        _, unknown = self.parse_known_intermixed_args(["--help"] if self._helping else self.words)
        if unknown:
            word = unknown[0].partition("=")[0]
            known = [*self._flags, *(flag(name) for fields in self._fields.values() for name in fields)]
            advice = hint(word) or suggestion(word, known) or "; see --help"
            raise BadInput(f"unknown {'flag' if word.startswith('-') else 'argument'} {word!r}{advice}")

    def given(self, kind: type) -> dict[str, Any]:
        """The fields that the command line names, with their values."""
        return {name: _value(name, type_, texts[-1]) for name, type_, texts in self._uses(kind)}

    def given_lists(self, kind: type) -> dict[str, list[Any]]:
        """The same, with every distinct value. A field that is itself a list has one for each use."""
        found = {}
        for name, type_, uses in self._uses(kind):
            texts = uses if values.item_type(type_) else [[text] for use in uses for text in use]
            found[name] = list(dict.fromkeys(_value(name, type_, each) for each in texts))
        return found

    def build(self, kind: type[T]) -> T:
        with as_bad_input():
            return kind(**self.given(kind))

    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message.removeprefix('argument ')}; see --help")

    def _uses(self, kind: type) -> list[tuple[str, Any, list[list[str]]]]:
        fields = self._fields[kind].items()
        return [(name, type_, self._texts[key]) for name, (key, type_) in fields if key in self._texts]

    def _collector(self, key: str, once: bool) -> type[argparse.Action]:
        """Keeps the words of each use of a flag. Agents that share a flag may give it different types."""
        uses = self._texts

        class Collect(argparse.Action):
            def __call__(self, _: Any, __: Any, texts: Any, spelling: str | None = None) -> None:
                if once and key in uses:
                    raise BadInput(f"give {key} once, with all its values after it")
                if spelling and not texts:
                    texts = [str(self.option_strings.index(spelling) == 0)]
                if texts:
                    uses.setdefault(key, []).append([texts] if isinstance(texts, str) else texts)

        return Collect


def _value(name: str, type_: Any, texts: list[str]) -> Any:
    try:
        return values.from_texts(type_, texts)
    except ValueError as error:
        allowed = ["true", "false"] if values.is_switch(type_) else values.choices(type_)
        advice = f"choose from {', '.join(map(str, allowed))}" if allowed else "see --help"
        raise BadInput(f"{flag(name)} cannot be {error}; {advice}") from None


def _metavar(type_: Any) -> str:
    item = values.item_type(type_) or type_
    names = {int: "N", float: "X", bool: "BOOL"}
    return "|".join(map(str, values.choices(item))) or names.get(values.alternatives(item)[0], "TEXT")


def _default_text(default: Any) -> str:
    if default is dataclasses.MISSING or default is None or default is False or default == ():
        return ""
    words = default if isinstance(default, tuple | list) else [default]
    return f"Default: {'on' if default is True else shlex.join(map(str, words))}."


def _field_docstrings(kind: type) -> Iterator[tuple[str, str]]:
    """Python keeps no docstring of a field, so they are read from the source."""
    for each in reversed(kind.__mro__):
        with contextlib.suppress(OSError, TypeError):  # A class without a source.
            (definition,) = ast.parse(textwrap.dedent(inspect.getsource(each))).body
            for pair in itertools.pairwise(ast.iter_child_nodes(definition)):
                match pair:
                    case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(ast.Constant(str(text))):
                        yield name, text
