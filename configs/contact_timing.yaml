# Contact timing error against the macro step, over 1,179,648 cases
#
# A co-simulation master sees the wall only at the end of a macro step. How late is the contact, and
# how deep has the pendulum sunk in? Then: pendsweep report contact_timing.h5 --max-timing-error 5ms
model: pendulum
study: timing                 # compare every case with its exact solution
t_end: 2
parameters:                   # a range or a list is an axis
  theta0: {from: 0.1, to: 1.5, count: 32}
  omega0: {from: -2, to: 2, count: 16}
  b: {from: 0, to: 0.5, count: 8}
  L: {from: 0.3, to: 1.5, count: 16}
  wall: 0
solver:
  integrator: [euler, exact]  # an Euler FMU, and the limit of a CVODE FMU
  events: step_end
  dt: {from: 1e-4, to: 1e-2, count: 9, scale: log}
