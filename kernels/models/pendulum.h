/* I θ'' = −m g L sin θ − b L² θ' + torque + drive_amplitude cos(drive_frequency t + drive_phase). */

enum {
    THETA0,
    OMEGA0,
    FRICTION,
    LENGTH,
    MASS,
    GRAVITY,
    INERTIA,
    TORQUE,
    DRIVE_AMPLITUDE,
    DRIVE_FREQUENCY,
    DRIVE_PHASE,
    WALL,
    RESTITUTION,
    SENSE,
    PS_MODEL_PARAMETERS
};

#ifdef PS_DESCRIBE

static const ps_field parameters[] = {
    [THETA0] = {"theta0", "rad", "initial angle from straight down", 0, .role = PS_START},
    [OMEGA0] = {"omega0", "rad/s", "initial angular velocity", 0, .role = PS_START},
    [FRICTION] = {"b", "kg/s", "viscous damping", 0, .domain = PS_NON_NEGATIVE},
    [LENGTH] = {"L", "m", "pivot to centre of mass", 1, .domain = PS_POSITIVE},
    [MASS] = {"m", "kg", "mass", 1, .domain = PS_POSITIVE},
    [GRAVITY] = {"g", "m/s^2", "gravity", 9.81, .domain = PS_NON_NEGATIVE},
    [INERTIA] = {"inertia", "kg m^2", "moment of inertia about the pivot", NAN, "m L^2",
                 .domain = PS_POSITIVE},
    [TORQUE] = {"torque", "N m", "constant torque", .fallback = 0},
    [DRIVE_AMPLITUDE] = {"drive_amplitude", "N m", "amplitude of the periodic torque", 0, .role = PS_DRIVE},
    [DRIVE_FREQUENCY] = {"drive_frequency", "rad/s", "angular frequency of the drive", 1,
                         .domain = PS_POSITIVE},
    [DRIVE_PHASE] = {"drive_phase", "rad", "phase of the drive at t = 0", .fallback = 0},
    [WALL] = {"wall", "rad", "angle of the wall", NAN, "none", .role = PS_WALL},
    [RESTITUTION] = {"restitution", "1", "rebound speed over impact speed", 1, .domain = PS_ZERO_TO_ONE},
    [SENSE] = {"sense", "1", "-1: contact is theta <= wall; +1: theta >= wall", -1, .domain = PS_SIGN},
};

static const ps_quantity quantities[] = {
    {"theta", "rad", .help = "angle"},
    {"omega", "rad/s", .help = "angular velocity"},
    {"alpha", "rad/s^2", .help = "angular acceleration"},
    {"x", "m", .help = "horizontal position"},
    {"y", "m", .help = "vertical position"},
    {"energy", "J", .help = "kinetic plus potential energy"},
};

#define PS_DESCRIPTION                                                                                       \
    .help = "damped, driven pendulum with an optional wall", .energy_units = "J", .has_basins = true

#endif
