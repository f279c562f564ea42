"""`aos tune`: search for a better setting, and measure its gain on problems and seeds that it has not met."""

import argparse
import os
import shlex

EXAMPLE = """example:
  aos tune suite=bbob 'problem.function=range(1,25,2)' selector=pm 'selector.power=range(1,9)' \\
      'angle.theta=interval(0,pi/2)' --test 'problem.function=range(2,25,2)' out=tuned

ranges:
  interval(0.01,2)            any number between the two
  tag(log,interval(0.01,2))   the same, on a logarithmic scale
  range(10,101,10)            10, 20, and so on up to 100
  pm,dmab                     one of some choices

Problems that you list are the training set. A key that has both a range and one value starts at that value.
Further keys: trials= (60), runs= (seeds on each problem), jobs= (every core), out= (the folder)."""


def main(argv: list[str]) -> int:
    arguments, unknown = _parser().parse_known_intermixed_args([word for word in argv if word != "--test"])
    if unknown:
        raise ValueError(f"there is no option {unknown[0]}: settings have no dashes, as in trials=100")
    # Hydra's options may stand anywhere, even among the overrides of the test.
    before = argv[: argv.index("--test")] if "--test" in argv else argv
    cut = len(_parser().parse_intermixed_args(before).overrides)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from aos.checks import import_extra
    from aoslab.configuration.hydra_loader import sources_of
    from aoslab.keys import is_about_problem
    from aoslab.results.publishing import publish
    from aoslab.sweep.progress import progress_bar
    from aoslab.tuning.best import BEST, best_yaml
    from aoslab.tuning.page import page_of
    from aoslab.tuning.race import Race
    from aoslab.tuning.request import Request
    from aoslab.tuning.runner import START, TUNED, Runner

    import_extra("optuna", "tune")
    sources = sources_of(arguments.config_dir, arguments.config_name)
    with progress_bar() as bar:
        request = Request(arguments.overrides[:cut], arguments.overrides[cut:], sources)
        runner = Runner(request, bar)
        race = Race(
            request, runner.run_trials, len(request.problems), request.runs, request.seed, runner.wave
        )
        race.go(request.start(), request.trials)
        values = race.winner.values if race.winner.number else {}
        tests = [*runner.test({}, START), *runner.test(values, TUNED)] if values else []
        bar.heading = "The test: "
        runner.finish(tests)
    page = page_of(request, race, runner.training, tests)
    best = best_yaml(
        request.setting(values, list(filter(is_about_problem, request.tests[0]))), TUNED, sources
    )
    publish(request.out, {BEST: best.encode()} | page.files(["pdf"], tables=True))
    print(*page.verdict, runner.tally.sentence(), sep="\n")
    print(f"Use it:  aos run --config-dir {shlex.quote(str(request.out))} --config-name best")
    print(f"Report:  {request.out / 'report.html'}")
    return 1 if runner.tally.failed else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "aos tune",
        description="Search for a better setting on training problems. Then run it against the starting "
        "setting\non test problems, with fresh seeds. Run again, it finishes what is missing.",
        epilog=EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "overrides",
        nargs="*",
        metavar="key=value",
        help="as for aos run, with a range for each key to search",
    )
    add("--test", nargs="*", metavar="key=value", help="the test problems, and their runs or budget")
    add("-cd", "--config-dir", metavar="FOLDER", help="a folder with YAML files of your own")
    add("-cn", "--config-name", metavar="NAME", default="config", help="start from NAME.yaml in that folder")
    return parser
