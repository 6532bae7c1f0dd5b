"""Python in the browser: Pyodide in a Web Worker, the course's own code, and a bridge that draws its widgets."""
