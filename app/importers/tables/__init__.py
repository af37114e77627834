"""Tables as people keep them.

A file becomes tables of text (`sources`), each column gets a role (`understanding`), and the rows become runs
(`aggregates`, `per_item`).
"""
