"""Configuration for the tests that have RUN lines. Run them with build/bin/narabi-lit PATH.

%narabi                  the compiler
%compare FILE [FLAGS]    checks that FILE prints what it does under gfortran (lit/compare.py)
%ranks FILES [FLAGS]     the same under --mpi, on several numbers of ranks (lit/ranks.py)
%has-kernels PROGRAM     succeeds if kernels were linked into PROGRAM
%scratch                 moves to an empty folder of the test's own, with a cache and a TMPDIR of its own
%project                 the same, holding driver/Inputs and the files that follow `#--- NAME` lines in the test
%accelerated PROGRAM     checks a program made from driver/Inputs (lit/accelerated)
%interrupt               lit/interrupt.py
%build                   the build folder
"""

import os
import shlex
import sys

import lit.formats

config = globals()["config"]
parameters = globals()["lit_config"].params

tests = os.path.dirname(__file__)
narabi = os.path.join(parameters["build"], "bin", "narabi")

config.name = "narabi"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".f90", ".f", ".F90", ".F", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = tests
config.test_exec_root = os.path.join(parameters["build"], "lit")

# FileCheck, not, count and split-file come last, so that LLVM's other programs hide nothing.
config.environment["PATH"] += os.pathsep + os.path.join(parameters["llvm"], "bin")
config.environment["XDG_CACHE_HOME"] = os.path.join(config.test_exec_root, "cache")
config.environment["NARABI_DEBUG"] = "1"
config.environment["LC_ALL"] = "C"


def script(name):
    return shlex.join([sys.executable, os.path.join(tests, "lit", name)])


config.substitutions += [
    (
        "%project",
        '%scratch && split-file "%s" "%t/work" && cd "%t/work" && { cp "%S"/Inputs/* . 2>/dev/null || true; }',
    ),
    (
        "%scratch",
        'rm -rf "%t" && mkdir -p "%t/work" "%t/tmp" && cd "%t/work" && '
        'export XDG_CACHE_HOME="%t/cache" TMPDIR="%t/tmp"',
    ),
    ("%narabi", shlex.quote(narabi)),
    ("%compare", f"{script('compare.py')} {shlex.quote(narabi)}"),
    ("%ranks", f"{script('ranks.py')} {shlex.quote(narabi)}"),
    ("%has-kernels", shlex.quote(os.path.join(tests, "lit", "has-kernels"))),
    ("%accelerated", shlex.quote(os.path.join(tests, "lit", "accelerated"))),
    ("%interrupt", script("interrupt.py")),
    ("%build", shlex.quote(parameters["build"])),
]
