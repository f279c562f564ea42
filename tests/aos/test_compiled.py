import os
import subprocess
import sys

import pytest

from aos.compiled import inner_kernel

MODULES = {
    "middle": "from lowest import value\n@inner_kernel\ndef passed_on(): return value()",
    "top": "from middle import passed_on\n@kernel\ndef answer(): return passed_on()",
}


def test_a_cached_kernel_follows_an_edit_two_files_away(tmp_path):
    def write(name, body):
        (tmp_path / f"{name}.py").write_text(f"from aos.compiled import inner_kernel, kernel\n{body}\n")

    def answer_with(value):
        write("lowest", f"@kernel\ndef value(): return {value}")
        os.utime(tmp_path / "lowest.py", (value, value))
        command = [sys.executable, "-c", "import top; print(top.answer())"]
        return int(subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout)

    for name, body in MODULES.items():
        write(name, body)
    assert [answer_with(1), answer_with(22)] == [1, 22]


def test_a_cached_kernel_follows_an_edit_that_is_reloaded(tmp_path):
    (tmp_path / "lowest.py").write_text("from aos.compiled import kernel\n@kernel\ndef value(): return 1\n")
    (tmp_path / "top.py").write_text(
        "from lowest import kernel, value\n@kernel\ndef answer(): return value()\n"
    )
    code = (
        "import importlib, pathlib, lowest, top; top.answer(); file = pathlib.Path('lowest.py')\n"
        "file.write_text(file.read_text().replace('1', '22'))\n"
        "importlib.reload(lowest); print(importlib.reload(top).answer())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) == "22\n"


def test_python_cannot_call_an_inner_kernel():
    with pytest.raises(TypeError, match="not callable"):
        inner_kernel(lambda: 1)()


def test_kernels_are_refused_when_numba_is_switched_off(monkeypatch):
    monkeypatch.setattr("numba.config.DISABLE_JIT", 1)
    with pytest.raises(ValueError, match="unset NUMBA_DISABLE_JIT"):
        inner_kernel(lambda: 1)
