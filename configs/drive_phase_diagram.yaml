# Period, mean velocity and Lyapunov exponent over the drive's amplitude and frequency
#
# Then: pendsweep plot drive_phase_diagram.h5 map --variable lyapunov
model: pendulum
study: basin
t_end: 3000                   # over 200 periods; it takes 100 to name an orbit chaotic
parameters:
  drive_amplitude: {from: 0.9, to: 1.6, count: 141}
  drive_frequency: {from: 0.5, to: 0.9, count: 81}
  theta0: 0.2
  g: 1
  b: 0.5
solver:
  integrator: rk4
  dt: 0.05
record:
  variables: [attractor, period, mean_velocity, lyapunov]   # lyapunov is stored only when named
