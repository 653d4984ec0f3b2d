"""A model's equations as C."""

import ctypes
import shutil
import subprocess

import pytest

import dalembert


@pytest.mark.skipif(not shutil.which("cc"), reason="it needs a C compiler")
def test_the_c_has_the_models_own_values(spring, tmp_path):
    (tmp_path / "spring.c").write_text(spring.replace({"k": 9}).equations("c"), encoding="utf-8")
    subprocess.run(["cc", "-std=c99", "-shared", "-fPIC", "spring.c", "-lm", "-o", "spring.so"], check=True)
    library, one = ctypes.CDLL(str(tmp_path / "spring.so")), ctypes.c_double * 1
    parameters, a = (ctypes.c_double * 5).in_dll(library, "spring_default_parameters"), one()
    library.spring_accelerations(ctypes.c_double(0), one(2), one(0), parameters, a)
    assert a[0] == -18


def test_c_has_no_form(spring):
    with pytest.raises(dalembert.ModelError, match="no form"):
        spring.equations("c", "steps")
