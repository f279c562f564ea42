"""`aos run`: one experiment, or a sweep, from a configuration to its report."""

import argparse
import os

EXAMPLES = """examples:
  aos run problem=dimacs problem.path=f600.cnf preset=compass angle=always_moving
  aos run problem=cec2005 problem.function=9 selector=pm runs=10 out=results/f9
  aos run selector=mymodule.Greedy operators=[0035,1111,mymodule.flip]
  aos run -m selector=pm,dmab impact=mean,max runs=30
  aos run suite=bbob operators=de selector=pm,uniform label=Ours,Uniform runs=10
  aos run selector=dmab --cfg job         # shows every key of the chosen parts

keys:
  budget       evaluations in a run           seed   the first seed
  time_limit   seconds for a run              runs   how many seeds
  target       a cost that ends a run         jobs   processes (default: every core)
  patience     evaluations with no new best   out    the result folder
  population   its size                       keep   files for each seed ([] for runs.csv alone)
  offspring    children in a step             label  the setting's name in reports
  suite        bbob, cec2005 or a folder of formulas: a sweep over all its problems
  algorithm    for preset=generational, such as BLX-0.5-0.025-2

groups:"""


def main(argv: list[str]) -> int:
    parser = _parser()
    arguments, unknown = parser.parse_known_intermixed_args(argv)
    if unknown:
        raise ValueError(f"there is no option {unknown[0]}: settings have no dashes, as in budget=1000")
    # One thread for each process, set before NumPy starts a pool of its own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from aoslab.configuration.hydra_loader import sources_of

    sources = sources_of(arguments.config_dir, arguments.config_name)
    if arguments.help:
        print(parser.format_help())
        print(EXAMPLES)
        for group in sorted(set(sources.loader.list_groups("")) - {"hydra"}):
            print(f"  {group:<13}{', '.join(sources.options(group))}")
        return 0
    from aoslab.commands.summary import close, show_config
    from aoslab.sweep.plan import make_plan
    from aoslab.sweep.progress import progress_bar
    from aoslab.sweep.running import run_plan

    if arguments.cfg:
        show_config(arguments.cfg, arguments.overrides, sources, arguments.multirun)
        return 0
    with progress_bar() as bar:
        plan = make_plan(arguments.overrides, sources, arguments.multirun)
        tally = run_plan(plan, bar)
    close(plan, tally)
    return 1 if tally.failed else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "aos run",
        description="Run an experiment. Run again, it finishes what is missing.",
        add_help=False,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("overrides", nargs="*", metavar="key=value", help="Hydra's overrides")
    add("-m", "--multirun", action="store_true", help="sweep over every combination of values given as a,b,c")
    add("-c", "--cfg", choices=["job", "hydra"], help="show the configuration, and run nothing")
    add("-cd", "--config-dir", metavar="FOLDER", help="a folder with YAML files of your own")
    add("-cn", "--config-name", metavar="NAME", default="config", help="start from NAME.yaml in that folder")
    add("-h", "--help", action="store_true", help="show this, with the keys and the choices")
    return parser
