"""The whole app as static files, with Python in a web worker.

`publishing` writes them, `runtime` fetches Pyodide and `assets` packs it. In the browser, `page.js`
shows a first answer at once, and talks through `worker.js` to a `visit`.
"""
