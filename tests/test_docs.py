"""The manual's commands and snippets run, on simulated files under the names that it uses."""

import gzip
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

import genocarta
from genocarta.cli.main import main

from support import as_sheet, cli, sample_ids, spatial_calls, write_plink, write_sheet, write_vcf

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
CALLS, PLACES = spatial_calls(48, 1200, per_site=2)


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def stand_ins(folder, text):
    for name in re.findall(r"(?<![\w/])(\w+)\.bed", text):
        write_plink(folder / name, CALLS)
    for name in re.findall(r"(?<![\w/])\w+\.vcf(?:\.gz)?", text.replace("*", "1")):
        content = write_vcf(folder / name, CALLS).read_bytes()
        (folder / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    for name in re.findall(r"(?<![\w/])\w+\.csv", text):
        write_sheet(
            folder / name, PLACES, height=np.random.default_rng(0).random(48), plate=np.arange(48) % 2
        )
    for name in re.findall(r"\w+_results", text):
        genocarta.null(write_plink(folder / "g", CALLS), as_sheet(PLACES), out=folder / name, figures=False)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_commands_and_snippets_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stand_ins(tmp_path, "".join(code for _, code in blocks(page)))
    names = {"genocarta": genocarta, "counts": CALLS.T, "names": sample_ids(48), "sites": as_sheet(PLACES)}
    for language, code in blocks(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        for line in re.findall(r"^genocarta (.*)", code.replace("*", "1"), re.MULTILINE):
            done = cli(*shlex.split(line, comments=True), "--no-figures")
            assert done.exit_code == 0, f"{line}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")([^)#":]+)[)#"]', page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_option_in_the_manual_exists():
    known = {name for command in main.commands.values() for each in command.params for name in each.opts}
    prose = "".join(re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL) for page in PAGES)
    assert set(re.findall(r"`(--[a-z0-9-]+)", prose)) - known - {"--help", "--no-figures"} == set()
