/* h'' = −g, above a floor at 0. */

enum { H0, V0, GRAVITY, RESTITUTION, PS_MODEL_PARAMETERS };

#ifdef PS_DESCRIBE

static const ps_field parameters[] = {
    [H0] = {"h0", "m", "initial height", 1, .role = PS_START},
    [V0] = {"v0", "m/s", "initial upward velocity", 0, .role = PS_START},
    [GRAVITY] = {"g", "m/s^2", "gravity", 9.81, .domain = PS_NON_NEGATIVE},
    [RESTITUTION] = {"restitution", "1", "rebound speed over impact speed", 0.7, .domain = PS_ZERO_TO_ONE},
};

static const ps_quantity quantities[] = {
    {"h", "m", .help = "height"},
    {"v", "m/s", .help = "upward velocity"},
};

#define PS_DESCRIPTION .help = "ball that falls onto a floor", .energy_units = "J/kg", .always_has_wall = true

#endif
