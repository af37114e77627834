"""Tables as people keep them.

A file becomes tables of text (`sources`), each column gets a role (`layout`), and the rows become runs (`aggregates`,
`per_item`).
"""
