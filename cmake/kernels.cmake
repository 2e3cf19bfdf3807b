# Generates the sources that turn kernels/ into host code, and lists them in PENDSWEEP_GENERATED.

set(PENDSWEEP_MODELS pendulum bouncing_ball slider_crank)
set(PENDSWEEP_INTEGRATORS euler symplectic_euler rk4 dopri5 exact)

set(instruction_sets portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT PENDSWEEP_SANITIZE)
  list(APPEND instruction_sets avx2 avx512)
endif()
set(flags_avx2 -mavx2 -mfma)
set(flags_avx512 -mavx512f -mavx512dq -mavx512vl -mfma -mprefer-vector-width=512)

# Models and integrators share signatures, of which each uses a part. Nothing reads the floating-point
# exception flags, and saying so lets a comparison be vectorised.
set(kernel_flags -Wno-unused-parameter -fno-trapping-math)
if(PENDSWEEP_SANITIZE)
  list(APPEND kernel_flags -O0)
elseif(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # Scheduling before register allocation interleaves the vectors of an unrolled loop.
  list(APPEND kernel_flags -fschedule-insns -fsched-pressure)
endif()

set(generated "${PROJECT_BINARY_DIR}/generated")
set(declarations "")
set(model_list "")
set(kernel_list "")
foreach(model IN LISTS PENDSWEEP_MODELS)
  configure_file(cmake/describe_model.c.in "${generated}/${model}.c" @ONLY)
  list(APPEND PENDSWEEP_GENERATED "${generated}/${model}.c")
  string(APPEND declarations "extern const ps_model_info ps_model_${model};\n")
  string(APPEND model_list "&ps_model_${model}, ")
  foreach(integrator IN LISTS PENDSWEEP_INTEGRATORS)
    foreach(instruction_set IN LISTS instruction_sets)
      set(entry "ps_${model}_${integrator}_${instruction_set}")
      configure_file(cmake/kernel.c.in "${generated}/${entry}.c" @ONLY)
      set(flags ${kernel_flags} ${flags_${instruction_set}})
      set_source_files_properties("${generated}/${entry}.c" PROPERTIES COMPILE_OPTIONS "${flags}")
      list(APPEND PENDSWEEP_GENERATED "${generated}/${entry}.c")
      string(APPEND declarations "extern const ps_kernel ${entry};\n")
      string(APPEND kernel_list "    {\"${model}\", \"${integrator}\", \"${instruction_set}\", &${entry}},\n")
    endforeach()
  endforeach()
endforeach()
file(CONFIGURE OUTPUT "${generated}/models.c" CONTENT
"#include \"backends/kernels.h\"
#include \"sweep/catalog.h\"
${declarations}
const ps_model_info *const ps_models[] = {${model_list}0};
const ps_kernel_entry ps_kernels[] = {
${kernel_list}    {0, 0, 0, 0}};
")

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS kernels/*.h kernels/*.cl)
pendsweep_embed(ps_kernel_texts "${generated}/kernel_texts.c" kernels ${kernel_files})
list(APPEND PENDSWEEP_GENERATED "${generated}/models.c" "${generated}/kernel_texts.c")
