"""Output folders: they appear whole or not at all, and no file that we did not write is touched."""

import json
import os
import shutil
import time
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from zlib_ng import zlib_ng

from genocarta.runtime.errors import InputError

#: Lists the files that we wrote, each with its checksum.
MANIFEST = ".genocarta.json"
_STAGE, _STAGE_DIGITS, _ABANDONED_SECONDS = ".genocarta-", 12, 86_400
_ELSEWHERE = "choose another folder with --out."


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as stream:
        while content := stream.read(1 << 20):
            checksum = zlib_ng.crc32(content, checksum)
    return f"{path.stat().st_size}:{checksum:08x}"


def _files(folder: Path) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}


def _is_among(source: Path, files: list[Path]) -> bool:
    """Whether an input is one of these files, their folder, or a prefix that stands for some."""
    place = Path(os.path.realpath(source))
    return any(place in (path, path.parent, path.with_suffix("")) for path in files)


def _clear_abandoned_stages(folder: Path) -> None:
    """SIGKILL and a power cut leave one behind. A young one may belong to a command that is running."""
    with suppress(OSError):
        for stage in folder.glob(_STAGE + "[0-9a-f]" * _STAGE_DIGITS):
            if time.time() - stage.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(stage, ignore_errors=True)


class OutputFolder:
    """Checks the destination when it is made, so that a refusal comes before the work."""

    def __init__(self, path: str | os.PathLike[str], inputs: Iterable[Path], expected: Iterable[str]) -> None:
        self.path = Path(path)
        with self._reporting_failure():
            nearest = next(folder for folder in (self.path, *self.path.absolute().parents) if folder.exists())
            if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
                raise InputError(
                    "this is not a folder that can be written to.", file=nearest, hint=_ELSEWHERE
                )
            self._parent = nearest
            ours = self._earlier_files()
            for source in inputs:
                if _is_among(source, [path for path, _ in ours.values()]):
                    raise InputError(
                        "this input belongs to the earlier result that would be replaced.",
                        file=source,
                        hint=_ELSEWHERE,
                    )
            self._refuse_to_overwrite(expected, ours)

    @contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"the results cannot be written ({error.strerror}).",
                file=self.path,
                hint=f"free some space, or {_ELSEWHERE}",
            ) from error

    def _earlier_files(self) -> dict[str, tuple[Path, str]]:
        """What an earlier run wrote here and nobody has changed since, with checksums."""
        try:
            listed = dict(json.loads((self.path / MANIFEST).read_text()))
        except (FileNotFoundError, ValueError, TypeError):
            return {}
        root = self.path.resolve()
        paths = {name: root / name for name in listed}
        return {
            name: (path, checksum)
            for name, path in paths.items()
            if path.is_file()
            and path.resolve() == path
            and path.is_relative_to(root)
            and (checksum := _checksum(path)) in listed[name]
        }

    def _refuse_to_overwrite(self, names: Iterable[str], ours: Container[str]) -> None:
        for name in names:
            path = self.path / name
            blocked_by_file = os.path.lexists(path.parent) and not path.parent.is_dir()
            if blocked_by_file or (os.path.lexists(path) and name not in ours):
                raise InputError(
                    "a result would overwrite this file, which genocarta did not write "
                    "or which was edited since.",
                    file=path.parent if blocked_by_file else path,
                    hint=f"move it, or {_ELSEWHERE}",
                )

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """A hidden folder to write into. Its files move into place only if the block succeeds."""
        _clear_abandoned_stages(self._parent)
        stage = self._parent / (_STAGE + os.urandom(_STAGE_DIGITS // 2).hex())
        with self._reporting_failure():
            try:
                stage.mkdir()
                yield stage
                self._commit(stage)
            finally:
                shutil.rmtree(stage, ignore_errors=True)

    def _commit(self, stage: Path) -> None:
        staged = _files(stage)
        checksums = {name: [_checksum(path)] for name, path in staged.items()}
        (stage / MANIFEST).write_text(json.dumps(checksums, indent=1))
        if not self.path.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            stage.rename(self.path)
            return
        ours = self._earlier_files()
        self._refuse_to_overwrite(staged, ours)
        # While files are swapped the manifest owns both sets, so a rerun recovers from a kill here.
        both = checksums | {name: [old, *checksums.get(name, [])] for name, (_, old) in ours.items()}
        (stage / ".both").write_text(json.dumps(both))
        (stage / ".both").replace(self.path / MANIFEST)
        for name, path in staged.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            path.replace(self.path / name)
        for name in ours.keys() - staged.keys():
            path, _ = ours[name]
            path.unlink()
            with suppress(OSError):  # Only a folder that is now empty goes.
                path.parent.rmdir()
        (stage / MANIFEST).replace(self.path / MANIFEST)
