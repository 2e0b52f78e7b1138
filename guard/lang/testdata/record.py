"""Runs the programs on standard input, and prints the paths that each would delete or write.

A program gets no real module and no built-in that reaches a file, so it can touch nothing.
"""
import builtins, json, posixpath, random, sys
from types import SimpleNamespace as Module

SAFE = "__build_class__ Exception dict enumerate len list range reversed setattr sorted str super zip property staticmethod".split()


def run(code, seed, touched):
    luck, here = random.Random(seed), ["/work"]
    whole = lambda path: posixpath.normpath(posixpath.join(here[0], path))
    touch = lambda path, *_: touched.add(whole(path))
    path = Module(join=posixpath.join, dirname=posixpath.dirname, abspath=whole)
    modules = {
        "os": Module(remove=touch, path=path, environ={}, chdir=lambda to: here.__setitem__(0, whole(to))),
        "shutil": Module(rmtree=touch),
        "outside": Module(coin=lambda: luck.random() < 0.5, scramble=lambda items: items.insert(0, "scrambled"),
                          call=lambda f: f(), several=lambda: range(luck.randrange(4))),
    }
    allowed = {name: getattr(builtins, name) for name in SAFE}
    try:
        exec(code, {"__name__": "program", "__builtins__": {**allowed, "open": touch, "__import__": lambda name, *_: modules[name]}})
    except (LookupError, ValueError, TypeError):
        pass


results = []
for code in json.load(sys.stdin):
    touched, compiled = set(), compile(code, "program", "exec")
    for seed in range(8):
        run(compiled, seed, touched)
    results.append(sorted(touched))
json.dump(results, sys.stdout)
