"""`bench/run mending`, which needs no browser."""

import sys
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path

from bench.mending_cases import judge, read_cases, summary


def main() -> None:
    parser = ArgumentParser(prog="bench/run mending", description="docs/mending.md has the method.")
    parser.add_argument("folder", type=Path, help="holds one SITE.json.gz for each site")
    parser.add_argument("--fit", action="store_true", help="also fit the weights, and validate them across sites")
    options = parser.parse_args()
    sites = {file.name: read_cases(file) for file in sorted(options.folder.glob("*.json.gz"))}
    if not sites:
        sys.exit(f"{options.folder} holds no SITE.json.gz. docs/mending.md says where the records come from.")
    total: Counter[str] = Counter()
    for name, cases in sites.items():
        counts = judge(cases)
        total.update(counts)
        print(f"{name.removesuffix('.json.gz'):14} {counts['right']:3} of {counts['all']:3}", end="")
        print(f", {counts['wrong']} wrong, {counts['absent']} when absent")
    if options.fit:
        from bench.mending_fit import report_fit

        report_fit(list(sites.values()))
    print(summary(total))


if __name__ == "__main__":
    main()
