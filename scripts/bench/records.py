"""The fields of the records that peers read and write, as in peers/peer.h, named as pendsweep names them."""

CASE_FIELDS = ("theta0", "omega0", "b", "L", "dt", "t_end", "is_euler")
RESULT_FIELDS = ("theta_end", "omega_end", "contact_count", "last_contact_time", "max_penetration")
