# How many turns a damped pendulum makes before it settles, over a million starts
#
# Then: pendsweep plot damped_basins.h5 basin
model: pendulum
study: basin
t_end: 100                    # a case stops as soon as it has settled
parameters:
  theta0: {from: -3, to: 3, count: 1024}
  omega0: {from: -10, to: 10, count: 1024}
  b: 0.5
solver:
  integrator: rk4
  dt: 0.02
