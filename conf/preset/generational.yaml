# Turkey and Poli's generational algorithms: choose one with algorithm=BLX-0.5-0.025-2.
brings:
  problem: cec2005
  operators: generational
  budget: 100000
