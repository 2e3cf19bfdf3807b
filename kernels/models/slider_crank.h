/* crank e^{iα} + rod e^{iβ} = position + i offset, with α = alpha0 + omega0 t + angular_acceleration t²/2. */

enum { CRANK, ROD, OFFSET, ALPHA0, OMEGA0, ANGULAR_ACCELERATION, PS_MODEL_PARAMETERS };

#ifdef PS_DESCRIBE

static const ps_field parameters[] = {
    [CRANK] = {"crank", "m", "length of the crank", 1, .domain = PS_POSITIVE},
    [ROD] = {"rod", "m", "length of the connecting rod", 3, .domain = PS_POSITIVE},
    [OFFSET] = {"offset", "m", "height of the piston's line above the crank's axis", .fallback = 0},
    [ALPHA0] = {"alpha0", "rad", "initial crank angle", 0, .role = PS_START},
    [OMEGA0] = {"omega0", "rad/s", "initial crank speed", 1, .role = PS_START},
    [ANGULAR_ACCELERATION] = {"angular_acceleration", "rad/s^2", "acceleration of the crank", .fallback = 0},
};

static const ps_quantity quantities[] = {
    {"alpha", "rad", .help = "crank angle"},
    {"omega", "rad/s", .help = "crank speed"},
    {"position", "m", "piston position", .span_name = "stroke"},
    {"velocity", "m/s", "piston velocity", .peak_name = "peak_speed"},
    {"acceleration", "m/s^2", "piston acceleration", .peak_name = "peak_acceleration"},
    {"beta", "rad", "rod angle", .peak_name = "peak_rod_angle"},
};

#define PS_DESCRIPTION .help = "crank, connecting rod and piston"

#endif
