# One pendulum against a wall, as an Euler and a CVODE FMU would run it, with trajectories
#
# Then: pendsweep plot fmu_tutorial.h5 compare
model: pendulum
study: timing
t_end: 2
parameters:
  theta0: 0.5
  m: 40
  L: 0.6
  inertia: 20                 # about the pivot; m L^2 if left out
  wall: 0
solver:
  integrator: [euler, exact]
  events: step_end            # the wall is looked at only at macro points
  dt: [1e-2, 1e-3, 1e-4]
record:
  trajectory: {every: 1 ms}
