# The labels that the parser knows without a scheme's help, in any letter case. Their meanings are in
# label_inventory.tsv. Adding one changes how stored schemes read texts: add it to the inventory instead.
# The order here is the sort order of the labels in a value, and of the values in a grid.

tam:
  [IND, REAL, RLS, DECL, PRS, PRES, NPST, NFUT, NPHD, HOD, IPST, RPST, YPST, PST, PAST, PRET, AOR,
   IMPF, RMPST, REMPST, PLUP, PQP, PRIM, IFUT, FUT, DFUT, IRR, SBJV, SUBJ, COND, CND, POT, OPT,
   DEB, OBLIG, APPR, DUB, PERM, HORT, JUSS, JUS, IMP, IMPR, IMPER, FIMP, MIMP, PROH, PROHIB, IMM,
   RCT, REM, RMT, IPFV, PFV, PRF, PERF, PF, NEUT, PROG, CONT, DUR, HAB, ITER, PROSP, COMPL, CPL,
   RES, STAT, WIT, UNW, FH, NFH, EVID, INFR, SEQ, SIM, ANT, SS, DS, LGSPEC]

non_finite:
  [INF, NFIN, NMLZ, NMLZR, NMZ, MSD, MSDR, GER, PTCP, PRT, PCP, ATTR, CVB, CONV, PCVB, ICVB, SUP]

polarity:
  [NEG]

direction:
  [VEN, VENT, CIS, CISL, AND, ANDAT, ITV, ITIVE, TRANSL]

agreement:
  [OBJ]

derivation:
  [CAUS, CS, APPL, PASS, ANTIP, ANTIC, MID, REFL, RECP, RECIP, TR, INTR, DETR, VBZ, VBLZ, VB,
   INCH, DES, DESID, INTS, INTENS, PLAC, PLUR, FREQ, RED, REDUP, RDP, ADJZ, ADJZR, AGT, PV]

outer:
  [QUOT, REP, FOC, TOP, EMPH, CNTR, ADD, Q, REL, COMP, COORD, CONJ, DEF, INDF, DET, DEM, PROX,
   MED, DIST, POSS, NOM, ACC, ERG, ABS, GEN, DAT, LOC, ABL, ALL, LAT, ESS, INS, INST, COM, OBL,
   EQU, PURP]

ignored:
  [TH, THM, THEM, TV, FV, EP, EPENTH, L, LK, LNK, FIN, ACT, AFF, POS]

# Glosses that stand for a whole verb.
verb:
  [COP, AUX, EXIST, LV]

filler:
  [HESIT, HES, FILL, FS, NC]

# Labels that have a default long name, but no default kind.
unsettled:
  [SUB, SBRD, COMIT, TERM, CSL, CNC, CONC, INV, AV, UV, INFM, FORM, ALLOCM, ALLOCF]
