"""Exercises, cards and progress in the web edition.

At build time       assets, availability, bundle, notebooks
In the browser      worker/ (Python) and static/ (start with main.js)
In a local copy     local_copy
"""
