"""Names for the problems and the settings of result folders, from the keys that differ between them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any

from analysis import wording
from aoslab.keys import BOOKKEEPING, GROUPS, flattened, in_full, key_of, natural_order
from aoslab.results.folder import ResultFolder

ALWAYS_IN_A_SETTINGS_NAME = ("budget", "time_limit")
_PLACES = {group: place for place, group in enumerate(("preset", *GROUPS))}
ALWAYS_IN_A_PROBLEMS_NAME = ("problem.function", "problem.objective", "problem.setup")
_MAIN_KEYS = ("operators", "selector", "gain", "replacement", "population", "offspring")
_NOT_IN_A_NAME = (*BOOKKEEPING, "keep", "choices")
FILE_KEYS = ("problem.path", "problem.sha256")

Keys = dict[str, Any]


@dataclass(frozen=True)
class Named:
    """`keys` holds the folder's values of the keys that tell the folders apart.

    Folders that differ only in their `instance` of a BBOB function have the same problem and setting.
    """

    folder: ResultFolder
    problem: str
    setting: str
    keys: Keys
    instance: int | None = None


def name(folders: Sequence[ResultFolder]) -> list[Named]:
    """Name the folders, and sort them by problem. No two on one instance get the same setting name."""
    keys = [flat_keys(folder) for folder in folders]
    of_problem = [{key: value for key, value in own.items() if _group(key) == "problem"} for own in keys]
    of_setting = [{key: value for key, value in own.items() if _group(key) != "problem"} for own in keys]
    instances = [
        own.pop("problem.instance", 1) if own.get("problem") == "bbob" else None for own in of_problem
    ]
    problems = _problem_names(of_problem)
    settings = _setting_names(folders, of_setting, problems)
    releases = [lambda f: f"(aoslab {f.package_version})"] * (len({f.package_version for f in folders}) > 1)
    for tiebreak in (*releases, lambda f: f"seed={f.config.get('seed')}", lambda f: f"({f.path})"):
        counts = Counter(zip(problems, instances, settings, strict=True))
        clashing = {setting for (_, _, setting), count in counts.items() if count > 1}
        settings = [
            f"{setting} {tiebreak(folder)}".strip() if setting in clashing else setting
            for setting, folder in zip(settings, folders, strict=True)
        ]
    columns = [key for key in _all_keys(keys) if _varies(keys, key) and key != "problem"]
    entries = [
        Named(folder, problem, setting or "default", {key: own.get(key) for key in columns}, instance)
        for folder, problem, setting, own, instance in zip(
            folders, problems, settings, keys, instances, strict=True
        )
    ]
    return sorted(entries, key=lambda entry: natural_order(entry.problem))


def _setting_names(folders: Sequence[ResultFolder], keys: Sequence[Keys], problems: list[str]) -> list[str]:
    """A label stands alone, unless several settings share it."""

    def telling(places: Sequence[int]) -> list[str]:
        typed = {in_full(key_of(text)) for place in places for text in folders[place].overrides}
        return _telling_keys([keys[place] for place in places], typed, [problems[place] for place in places])

    by_label = defaultdict(list)
    names: dict[int, str] = {}
    for place, folder in enumerate(folders):
        by_label[folder.config.get("label")].append(place)
    for label, places in by_label.items():
        is_alone = label and len({problems[place] for place in places}) == len(places)
        shown = [] if is_alone else telling(places)
        if not (label or shown) and len(by_label) > 1:
            shown = telling(range(len(folders)))
        names |= {place: f"{label or ''} {_phrase(keys[place], shown)}".strip() for place in places}
    return [names[place] for place in range(len(folders))]


def by_problem(entries: Iterable[Named]) -> dict[str, list[Named]]:
    problems: dict[str, list[Named]] = {}
    for entry in entries:
        problems.setdefault(entry.problem, []).append(entry)
    return problems


def unnamed_differences(problems: Iterable[Sequence[Named]]) -> list[str]:
    """The main keys that differ between one problem's settings only because another key has brought them."""
    unnamed = set()
    for all_entries in problems:
        entries = [entry for entry in all_entries if not entry.folder.config.get("label")]
        named = {word.partition("=")[0] for entry in entries for word in entry.setting.split()}
        keys = [flat_keys(entry.folder) for entry in entries]
        unnamed |= {key for key in _MAIN_KEYS if key not in named and _varies(keys, key)}
    return [key for key in _MAIN_KEYS if key in unnamed]


def flat_keys(folder: ResultFolder) -> Keys:
    """The configuration as it would be typed: `selector` is the choice, and `selector.c` a parameter."""
    keys = dict(folder.config.get("choices", {}))
    for key, value in flattened({k: v for k, v in folder.config.items() if k not in _NOT_IN_A_NAME}).items():
        if not key.endswith("._target_") or key.count(".") > 1:  # a part's class follows from its choice
            keys[key] = f"[{','.join(map(str, value))}]" if isinstance(value, list) else value
    return keys | {f"{part}.sha256": digest[:12] for part, digest in folder.inputs.items()}


def as_typed(key: str, value: Any) -> str:
    """A key and its value as the command line takes them."""
    if key in ("angle.theta", "angle.start") and isinstance(value, float):
        value = wording.angle(value, digits=6).replace("π", "pi")
    return f"{key.replace('operators.algorithm', 'algorithm')}={'null' if value is None else value}"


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


def _telling_keys(folders: Sequence[Keys], typed: set[str], problems: list[str]) -> list[str]:
    """The keys that were typed and that differ, and any other that is needed to tell two folders apart.

    Folders of format 1 do not say what was typed, so all their keys are of the second kind.
    """
    rivals = problems if len(set(problems)) < len(problems) else [None] * len(problems)
    keys = sorted(_all_keys(folders), key=lambda key: (key not in typed, _PLACES.get(key, len(_PLACES))))
    telling: list[str] = []
    for key in keys:
        # A parameter is compared among the folders that have it, so that it does not only repeat its choice.
        places = [place for place, own in enumerate(folders) if key in own]
        told = [] if key in typed or key in ALWAYS_IN_A_SETTINGS_NAME else telling
        alike = [(rivals[place], *map(folders[place].get, told)) for place in places]
        if _varies([folders[place] for place in places], key, alike):
            telling.append(key)
    return sorted(telling, key=lambda key: (_PLACES.get(_group(key), len(_PLACES)), "." in key))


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
