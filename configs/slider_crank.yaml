# Stroke, peak speed, peak acceleration and rod angle of a slider-crank over one turn
#
# Then: pendsweep plot slider_crank.h5 map --x rod --y offset --variable peak_acceleration
model: slider_crank
t_end: 1
parameters:
  crank: [0.05, 0.075, 0.1]
  rod: {from: 0.2, to: 0.4, step: 0.025}   # a rod shorter than crank + |offset| would be invalid
  offset: {from: 0, to: 0.08, step: 0.01}
  omega0: 2*pi                             # one turn a second
record:
  trajectory: {every: 10 ms}
