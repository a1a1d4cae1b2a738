import js from "@eslint/js"
import globals from "globals"

// `bnexplorer/ui/hosts/bundle.py` joins the modules, and knows only these forms.
const BUNDLED = [
  "ImportDefaultSpecifier",
  "ImportNamespaceSpecifier",
  "ExportDefaultDeclaration",
  "ExportNamedDeclaration[declaration=null]",
  "TemplateElement[value.raw=/\\n/]",
]

export default [
  { ignores: [".venv/", "dist/"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, Bokeh: "readonly" } }, rules: { eqeqeq: ["error", "smart"] } },
  { files: ["bnexplorer/**"], rules: { "no-restricted-syntax": ["error", ...BUNDLED] } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["benchmarks/**"], languageOptions: { globals: { driver: "readonly", stopwatch: "readonly" } } },
]
