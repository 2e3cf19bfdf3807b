# One damped pendulum, pushed from straight down, with its trajectory
#
# Then: pendsweep plot damped_pendulum.h5 animate -o damped_pendulum.mp4
model: pendulum
t_end: 20.4
parameters:
  g: 9.81
  L: 1
  m: 1
  b: 0.5
  theta0: 0
  omega0: 3
record:
  trajectory: {every: 0.1}    # output times do not depend on the integrator's steps
