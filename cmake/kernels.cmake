# Generates the sources that turn kernels/ into host code, and lists them in PENDSWEEP_GENERATED.

set(PENDSWEEP_MODELS pendulum bouncing_ball slider_crank)

set(generated "${PROJECT_BINARY_DIR}/generated")
set(declarations "")
set(model_list "")
foreach(model IN LISTS PENDSWEEP_MODELS)
  configure_file(cmake/describe_model.c.in "${generated}/${model}.c" @ONLY)
  list(APPEND PENDSWEEP_GENERATED "${generated}/${model}.c")
  string(APPEND declarations "extern const ps_model_info ps_model_${model};\n")
  string(APPEND model_list "&ps_model_${model}, ")
endforeach()
file(CONFIGURE OUTPUT "${generated}/models.c" CONTENT
  "#include \"sweep/catalog.h\"\n${declarations}const ps_model_info *const ps_models[] = {${model_list}0};\n")
list(APPEND PENDSWEEP_GENERATED "${generated}/models.c")
