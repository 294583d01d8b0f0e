"""Two-way sync with Label Studio, the server that Resight can start, and its ML backend.

Every set of regions sent to a task is an *edition*, whose stamp comes back inside each annotation made from it. So an
annotation is compared with exactly what its annotator saw, however much the catalog has changed since.
"""
