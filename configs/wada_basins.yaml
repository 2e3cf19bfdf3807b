# Three attractors of a driven pendulum whose basins share one fractal boundary
#
# Then: pendsweep plot wada_basins.h5 basin
model: pendulum
study: basin
t_end: 400*pi                 # 200 periods of the drive
parameters:
  theta0: {from: -pi, to: pi, count: 256}
  omega0: {from: -4, to: 4, count: 256}
  g: 1
  b: 0.2
  drive_amplitude: 1.66
  drive_frequency: 1
solver:
  integrator: rk4
  dt: 0.05                    # shortened a little, so that it divides the drive's period
