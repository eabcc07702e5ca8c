"""Options, examples and errors read alike in every command and function."""

import ast
import gzip
import inspect
import re
import shlex
from dataclasses import MISSING
from pathlib import Path

import numpy as np
import pytest

import genocarta
from genocarta.cli.main import COMMANDS, main
from genocarta.runtime.options.base import declared

from support import cli, sample_ids, spatial_calls, write_plink, write_sheet, write_table, write_vcf

#: The defaults that differ on purpose. docs/commands.md says why.
OWN_DEFAULTS = {
    **{(command, "figures"): False for command in ("pca", "distance", "mds", "simulate")},
    ("simulate", "kind"): "snp",
    ("simulate", "min_maf"): 0,
}
READERS = (genocarta.read_genotypes, genocarta.read_sheet, genocarta.read_map, genocarta.read_distances)


def test_an_option_has_one_type_and_one_default():
    kinds, defaults, own = {}, {}, {}
    for command, (options, _) in COMMANDS.items():
        for name, default, spec in declared(options):
            assert kinds.setdefault(name, (spec.kind, spec.many)) == (spec.kind, spec.many), (command, name)
            if default is not MISSING and defaults.setdefault(name, default) != default:
                own[command, name] = default
    assert own == OWN_DEFAULTS
    for reader in READERS:
        for name, parameter in inspect.signature(reader).parameters.items():
            if name in defaults:
                assert parameter.default == (None if defaults[name] == () else defaults[name]), name


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_and_its_function_have_the_same_options_and_defaults(name):
    keywords = inspect.signature(getattr(genocarta, name)).parameters
    options = {each.name: each for each in main.commands[name].params if each.name != "quiet"}
    assert set(options) == set(keywords) - {"client"}
    for key, option in options.items():
        if key != "out" and not (option.required or option.multiple):
            assert option.default == keywords[key].default, key


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Simulated data under the names that the examples use."""
    folder, (calls, places) = tmp_path_factory.mktemp("examples"), spatial_calls(36, 500, per_site=3)
    for name in ("wolves", "cohort"):
        bed = write_plink(folder / name, calls)
    for name in ("wolves.vcf.gz", "museum.vcf.gz"):
        (folder / name).write_bytes(gzip.compress(write_vcf(folder / name, calls).read_bytes()))
    write_sheet(folder / "sites.csv", places, ecotype=np.arange(36) // 6)
    write_sheet(folder / "traits.csv", places, height=np.random.default_rng(0).random(36))
    for name in ("snps", "microsatellites", "cnv", "results"):
        scores = genocarta.pca(bed, out=folder / name).map.coordinates
    write_table(folder / "plink2.eigenvec", **{"#IID": sample_ids(36)}, PC1=scores[:, 0], PC2=scores[:, 1])
    genocarta.distance(bed, out=folder / "matrix")
    (folder / "matrix/distances.tsv").rename(folder / "distances.tsv")
    return folder


@pytest.mark.parametrize("name", COMMANDS)
def test_the_example_in_the_help_is_one_line_that_runs(name, files, monkeypatch):
    monkeypatch.chdir(files)
    (example,) = re.findall(rf"Example: genocarta ({name} .*)\n\n", cli(name, "--help").stdout)
    done = cli(*shlex.split(example), "--no-figures")
    assert done.exit_code == 0, done.stderr


def test_the_cause_and_the_hint_of_an_error_start_in_lower_case_and_end_in_a_full_stop():
    wrong = []
    for path in Path(genocarta.__file__).parent.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "InputError":
                hints = [each.value for each in call.keywords if each.arg == "hint"]
                texts = [
                    each for each in (*call.args, *hints) if isinstance(each, ast.Constant | ast.JoinedStr)
                ]
                for text in (ast.unparse(each).removeprefix("f")[1:-1] for each in texts):
                    # A command to copy, after a colon, takes no full stop.
                    if re.match(r"(?!Fst)[A-Z][a-z]", text) or not re.search(r"[.}]$|: ", text):
                        wrong.append(f"{path.name}:{call.lineno}")
    assert wrong == []
