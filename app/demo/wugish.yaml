# Wugish is an invented language. Its verbs have the structure of Nen's, and none of their forms.

words:
  categories: [verb, V]

dimensions:
  subject:
    roles: [S]
    values: &persons [1SG, 2SG, 3SG.M, 3SG.F, 1DU, 2DU, 3DU, 1PL, 2PL, 3PL]
  actor:
    roles: [A, S]
    values: [1SG, 2SG, 3SG, 1DU, 2DU, 3DU, 1PL, 2PL, 3PL]
  undergoer:
    roles: [P]
    values: *persons
  tam:
    values: [PRS.IPFV, RPST.IPFV, PST.IPFV, FUT.IPFV, PST.HAB, IRR,
             PST.PFV, PRF, FUT.PFV, IMP.IPFV, IMP.PFV, FUT.IMP]
    long_names:
      PRS.IPFV: present
      RPST.IPFV: yesterday's past
      PST.IPFV: past imperfective
      FUT.IPFV: future imperfective
      PST.HAB: past habitual
      IRR: irrealis
      PST.PFV: past perfective
      PRF: perfect
      FUT.PFV: future perfective
      IMP.IPFV: imperfective imperative
      IMP.PFV: perfective imperative
      FUT.IMP: future imperative
  direction:
    values: [neutral, VEN, AND]
    long_names: {VEN: towards the speaker, AND: away from the speaker}

classes:
  transitive:
    dimensions: [actor, undergoer, tam, direction]
    absent: {direction: neutral}
    joins: &joins
      - {dimension: actor, name: 2|3SG, values: [2SG, 3SG], when: &alike {tam: [
          PRS.IPFV, RPST.IPFV, PST.IPFV, FUT.IPFV, PST.HAB, IRR, FUT.PFV]}}
      - {dimension: actor, name: 2|3DU, values: [2DU, 3DU], when: *alike}
      - {dimension: actor, name: 2|3PL, values: [2PL, 3PL], when: *alike}
    exclude:
      - {actor: [1SG, 1DU, 1PL], undergoer: [1SG, 1DU, 1PL]}
      - {actor: [2SG, 2DU, 2PL], undergoer: [2SG, 2DU, 2PL]}
      - &commands {tam: [IMP.IPFV, IMP.PFV, FUT.IMP], actor: [1SG, 1DU, 1PL, 3SG, 3DU, 3PL]}

  middle:
    when: {labels: [MID]}
    dimensions: [actor, tam, direction]
    absent: {direction: neutral}
    joins: *joins
    exclude: [*commands]

  positional:
    when: {labels: [STAT]}
    dimensions: [subject, tam, direction]
    values: {tam: [PRS.IPFV, RPST.IPFV, PST.IPFV]}
    absent: {direction: neutral}

  copula:
    lexemes: [be]
    closed: true
    dimensions: [subject, tam, direction]
    values: {tam: [PRS.IPFV, RPST.IPFV, PST.IPFV, FUT.IPFV]}
    absent: {direction: neutral}

labels:
  ignored: [MID, STAT]
