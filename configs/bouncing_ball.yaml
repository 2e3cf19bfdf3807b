# A ball that bounces ever faster and comes to rest, for three coefficients of restitution
#
# Then: pendsweep plot bouncing_ball.h5 trajectory
model: bouncing_ball
t_end: 5
parameters:
  h0: 1
  restitution: [0.5, 0.7, 0.8]
record:                       # no solver section: the exact integrator locates each contact
  contacts: 16
  trajectory: {every: 10 ms}
