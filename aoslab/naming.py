"""Names for the problems and the settings of result folders, from the keys that differ between them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any

from analysis import wording
from aos.parts import STAGES
from aoslab.results import ResultFolder

BOOKKEEPING = {"seed", "runs", "keep", "jobs", "out", "choices"}
# Choosing one of these brings other choices with it, which then need no mention.
BRINGERS = ("preset", "operators")
# These decide too much to go unmentioned.
NEVER_IMPLIED = ("budget", "time_limit")
ALWAYS_IN_A_PROBLEMS_NAME = ("problem.function", "problem.objective")
FILE_KEYS = ("problem.path", "problem.sha256")

Keys = dict[str, Any]


@dataclass(frozen=True)
class Named:
    """`keys` holds the folder's values of the keys that tell the folders apart."""

    folder: ResultFolder
    problem: str
    setting: str
    keys: Keys


def name(folders: Sequence[ResultFolder]) -> list[Named]:
    """Folders of one problem get one problem name, and no two of them the same setting name."""
    keys = [flat_keys(folder) for folder in folders]
    of_problem = [{key: value for key, value in own.items() if _group(key) == "problem"} for own in keys]
    of_setting = [{key: value for key, value in own.items() if _group(key) != "problem"} for own in keys]
    problems = _problem_names(of_problem)
    telling = _telling_keys(of_setting, problems)
    settings = [_phrase(own, telling) for own in of_setting]
    for tiebreak in (lambda f: f"seed={f.config.get('seed')}"), (lambda f: f"({f.path})"):
        counts = Counter(zip(problems, settings, strict=True))
        clashing = {setting for (_, setting), count in counts.items() if count > 1}
        settings = [
            f"{setting} {tiebreak(folder)}".strip() if setting in clashing else setting
            for setting, folder in zip(settings, folders, strict=True)
        ]
    columns = [
        key for key in _all_keys(of_problem) if _varies(of_problem, key) and key != "problem"
    ] + telling
    return [
        Named(folder, problem, setting or "default", {key: own.get(key) for key in columns})
        for folder, problem, setting, own in zip(folders, problems, settings, keys, strict=True)
    ]


def flat_keys(folder: ResultFolder) -> Keys:
    """The configuration as it would be typed: `selector` is the choice, and `selector.c` a parameter."""
    keys = dict(folder.config.get("choices", {}))
    for key, value in _flatten({k: v for k, v in folder.config.items() if k not in BOOKKEEPING}):
        if value is not None or key not in keys:
            keys[key] = value
    return keys | {f"{part}.sha256": digest[:12] for part, digest in folder.inputs.items()}


def as_typed(key: str, value: Any) -> str:
    """A key and its value as the command line takes them."""
    if key in ("angle.theta", "angle.start") and isinstance(value, float):
        value = wording.angle(value, digits=6).replace("π", "pi")
    return f"{key.replace('operators.algorithm', 'algorithm')}={'null' if value is None else value}"


def _flatten(tree: Mapping[str, Any], prefix: str = "") -> Iterable[tuple[str, Hashable]]:
    for key, value in tree.items():
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", f"[{','.join(map(str, value))}]" if isinstance(value, list) else value


def _group(key: str) -> str:
    return key.partition(".")[0]


def _all_keys(folders: Sequence[Keys]) -> list[str]:
    return list(dict.fromkeys(key for own in folders for key in own))


def _varies(folders: Sequence[Keys], key: str, within: Sequence[Hashable] | None = None) -> bool:
    """Whether the key differs between two folders: any two, or two that are alike in `within`."""
    values = defaultdict(set)
    for own, group in zip(folders, within or [None] * len(folders), strict=True):
        values[group].add(own.get(key))
    return any(len(seen) > 1 for seen in values.values())


def _telling_keys(folders: Sequence[Keys], problems: list[str]) -> list[str]:
    """The keys that differ, less those that only follow from the problem or from another choice."""
    rivals = len(set(problems)) < len(problems)
    telling: list[str] = []
    for key in sorted(_all_keys(folders), key=lambda key: ((*BRINGERS, key).index(key), "." in key)):
        causes = [] if key in NEVER_IMPLIED else [cause for cause in telling if cause in BRINGERS]
        causes += [_group(key)] if "." in key else []
        # A selector that needs another kind of credit brings its stages.
        causes += ["selector"] if key in STAGES and _varies(folders, "credit") else []
        is_hash = key.endswith(".sha256")  # it matters only between folders that both use that file
        within = [
            (problem if rivals else None, is_hash and key in own, *(own.get(cause) for cause in causes))
            for own, problem in zip(folders, problems, strict=True)
        ]
        repeats = any(all(own.get(key) == own.get(other) for own in folders) for other in telling)
        if _varies(folders, key, within) and not ("." in key and repeats):
            telling.append(key)
    groups = [_group(key) for key in telling]
    return sorted(telling, key=lambda key: groups.index(_group(key)))


def _phrase(own: Keys, keys: Iterable[str]) -> str:
    return " ".join(as_typed(key, own[key]) for key in keys if key in own)


def _problem_names(folders: Sequence[Keys]) -> list[str]:
    """A file is known by its content, wherever it lies, and is called by its name."""
    kinds = [own.get("problem") for own in folders]
    shown = [
        key
        for key in _all_keys(folders)
        if key in ALWAYS_IN_A_PROBLEMS_NAME or (_varies(folders, key, kinds) and key not in FILE_KEYS)
    ]
    names: dict[frozenset, str] = {}
    identities = []
    for own in folders:
        identity = frozenset(
            item for item in own.items() if item[0] != "problem.path" or "problem.sha256" not in own
        )
        identities.append(identity)
        if identity not in names:
            head = (
                PureWindowsPath(own["problem.path"]).name if own.get("problem.path") else own.get("problem")
            )
            text = f"{head} {_phrase(own, shown).replace('problem.', '')}".strip()
            clash = f" ({own.get('problem.sha256', len(names))})" if text in names.values() else ""
            names[identity] = text + clash
    return [names[identity] for identity in identities]
