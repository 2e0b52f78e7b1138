// Runs the programs on standard input, and prints the paths that each would delete or write.
// A program gets a context of its own with no real module, so it can touch nothing.
const { posix } = require("node:path");
const vm = require("node:vm");

const results = JSON.parse(require("node:fs").readFileSync(0, "utf8")).map((code) => {
  const touched = new Set();
  const context = vm.createContext({});
  const program = vm.compileFunction(code, ["require", "process"], { parsingContext: context });
  for (let seed = 1; seed <= 8; seed++) {
    let here = "/work";
    let luck = seed * 7919;
    const draw = (n) => (luck = (luck * 48271) % 2147483647) % n;
    const touch = (path) => touched.add(posix.resolve(here, path));
    const modules = {
      fs: { rmSync: touch, writeFileSync: touch },
      path: { join: posix.join, dirname: posix.dirname, resolve: (path) => posix.resolve(here, path) },
      outside: { coin: () => draw(2) === 0, scramble: (items) => items.unshift("scrambled"), call: (f) => f(), several: () => Array(draw(4)).fill(0) },
    };
    try {
      program((name) => modules[name], { env: {}, chdir: (to) => (here = posix.resolve(here, to)) });
    } catch (error) {
      if (error.name !== "TypeError") throw error;
    }
  }
  return [...touched];
});
console.log(JSON.stringify(results));
