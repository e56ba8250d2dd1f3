"""A scheme with joins, a part, an exclusion and doubtful cells. Tests assert its line numbers."""

SCHEME_YAML = """\
words: {categories: [v]}
dimensions:
  actor: {roles: [A, S], values: [1SG, 2SG, 3SG]}
  undergoer: {roles: [P], values: [1SG, 3SG]}
  tam: {values: [PRS, PST, IMP, INF], long_names: {PST: long ago}}
classes:
  transitive:
    dimensions: [actor, undergoer, tam]
    joins:
      - {dimension: actor, name: 2|3SG, values: [2SG, 3SG], when: {tam: [PRS, PST]}}
      - {dimension: actor, name: SG, values: [1SG, 2SG, 3SG], when: {tam: PST}}
    parts: [{when: {tam: INF}}]
    exclude: [{actor: 1SG, undergoer: 1SG}]
    doubtful: [{tam: IMP, actor: [1SG, 3SG]}]
"""
