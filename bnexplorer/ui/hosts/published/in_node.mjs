// Runs Python under Pyodide, from a folder that `assets.py` has staged.

const [folder, code] = process.argv.slice(2)
const { pathToFileURL } = await import("node:url")
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide/pyodide.mjs`).href)
const python = await loadPyodide({
  indexURL: `${folder}/pyodide/`,
  lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
  env: { PYTHONPATH: "/staged/packages", PYTHONDONTWRITEBYTECODE: "1" },
})
python.mountNodeFS("/staged", folder)
python.runPython("import importlib; importlib.invalidate_caches()")
try {
  process.exitCode = python.runPython(code) ?? 0
} catch (error) {
  console.error(error.message)
  process.exitCode = 1
}
