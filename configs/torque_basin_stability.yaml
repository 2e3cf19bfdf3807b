# Rest or rotation under a constant torque: the share of starts that ends on each
#
# Then: pendsweep report torque_basin_stability.h5
model: pendulum
study: basin
t_end: 500
parameters:
  theta0: {from: -5*pi/6, to: 7*pi/6, count: 256}   # one turn, centred on the rest angle pi/6
  omega0: {from: -10, to: 10, count: 256}
  g: 1
  b: 0.1
  torque: 0.5
solver:
  integrator: rk4
  dt: 0.02
