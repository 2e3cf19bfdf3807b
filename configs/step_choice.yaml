# Every integrator with every way of handling contacts: which is cheapest for a given error?
#
# Then: pendsweep report step_choice.h5 --max-timing-error 1ms
model: pendulum
study: timing
t_end: 2
samples: {count: 512, seed: 1, sequence: sobol}   # cases spread evenly over the ranges below
parameters:
  theta0: {uniform: [20 deg, 80 deg]}
  omega0: {uniform: [-1, 1]}
  L: {normal: [0.6, 0.02]}
  b: 0.1
  wall: 0
solver:
  integrator: [euler, symplectic_euler, rk4, dopri5, exact]
  events: [step_end, bisect, locate]              # bisect needs an FMU that can roll back
  dt: {from: 1e-4, to: 1e-1, count: 7, scale: log}
