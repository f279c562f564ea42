"""The `aos` command. It imports a subcommand only to run it, so that `aos --help` is instant."""

import atexit
import gc
import importlib
import os
import sys
import warnings

COMMANDS = {
    "run": (
        "aoslab.commands.run",
        "run an experiment, or with -m a sweep; run again, finish what is missing",
    ),
    "report": ("aoslab.commands.report", "write one page that compares result folders"),
    "tune": ("aoslab.commands.tune", "search for a better setting, and measure its gain on other problems"),
    "diagnose": (
        "aoslab.commands.diagnose",
        "explain any algorithm's behaviour, from a table of its individuals",
    ),
    "study": ("aoslab.studies", "repeat a paper's experiments, and judge its claims"),
    "solve": ("aoslab.commands.solve", "find the best assignment for a CNF or WCNF file"),
}
HELP = """usage: aos COMMAND [ARGUMENT ...]

Adaptive operator selection: run searches under a controller, compare them, and see what happened.

{commands}

`aos COMMAND --help` explains each. To begin, try `aos run`."""
BAD_INPUT, INTERRUPTED = 2, 130


def main(argv: list[str] | None = None) -> int:
    if argv is None:
        spare_the_collector()
        if not sys.flags.safe_path:
            # That is the folder of the `aos` script, or the working directory, which is searched last.
            del sys.path[0]
    command, *arguments = (sys.argv[1:] if argv is None else argv) or ["--help"]
    if command in ("-h", "--help", "help"):
        print(HELP.format(commands="\n".join(f"  {name:<10}{text}" for name, (_, text) in COMMANDS.items())))
        return 0
    if command == "--version":
        from importlib.metadata import version

        print("aoslab", version("aoslab"))
        return 0
    try:
        if command not in COMMANDS:
            raise ValueError(f"there is no command {command!r}: choose from {', '.join(COMMANDS)}")
        from aoslab.user_code import search_working_directory_last

        search_working_directory_last()
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: _say(f"warning: {message}")
            return importlib.import_module(COMMANDS[command][0]).main(arguments)
    except BrokenPipeError:  # as under `| head`; Python would complain again when it flushes at its exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (ValueError, OSError) as error:
        if os.environ.get("AOS_TRACEBACK"):
            raise
        _say(f"aos: {error}")
        return BAD_INPUT if isinstance(error, ValueError) else 1
    except KeyboardInterrupt:
        _say(" ".join(["aos: interrupted.", *getattr(sys.exception(), "__notes__", [])]))
        return INTERRUPTED


def spare_the_collector() -> None:
    """For a process of our own: libraries load many lasting objects, which it would visit over and over."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _say(message: str) -> None:
    print(" ".join(line.strip() for line in message.splitlines()), file=sys.stderr)
