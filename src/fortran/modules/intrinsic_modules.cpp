#include "fortran/modules/intrinsic_modules.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace narabi::fortran::modules {
namespace {

// A symbol renamed from the two ISO modules loses its name and keeps only its place in gfortran's list.
// A dash marks an entity that differs in Flang.
constexpr llvm::StringLiteral isoCBinding =
    "c_int c_short c_long c_long_long - c_intptr_t c_ptrdiff_t c_size_t c_signed_char c_int8_t c_int16_t "
    "c_int32_t c_int64_t c_int128_t c_int_least8_t c_int_least16_t c_int_least32_t c_int_least64_t "
    "c_int_least128_t c_int_fast8_t - - c_int_fast64_t c_int_fast128_t c_float c_double c_long_double "
    "c_float128 c_float_complex c_double_complex c_long_double_complex c_float128_complex c_bool c_char "
    "c_null_char c_alert c_backspace c_form_feed c_new_line c_carriage_return c_horizontal_tab "
    "c_vertical_tab c_ptr c_null_ptr c_funptr c_null_funptr c_f_pointer c_f_procpointer c_associated "
    "c_funloc c_loc c_sizeof ";
constexpr llvm::StringLiteral isoFortranEnv =
    "- - character_storage_size error_unit file_storage_size input_unit int8 int16 int32 int64 iostat_end "
    "iostat_eor - - output_unit real32 real64 real128 - - - - - - integer_kinds logical_kinds - "
    "compiler_options compiler_version - - team_type ";

constexpr llvm::StringLiteral ieeeFeatures =
    "ieee_datatype ieee_denormal ieee_divide ieee_features_type ieee_halting ieee_inexact_flag ieee_inf "
    "ieee_invalid_flag ieee_nan ieee_rounding ieee_sqrt ieee_subnormal ieee_underflow_flag ";
/// With IEEE_EXCEPTIONS, which it includes.
constexpr llvm::StringLiteral ieeeArithmetic =
    "ieee_all ieee_class ieee_class_type ieee_copy_sign ieee_divide_by_zero ieee_down ieee_flag_type "
    "ieee_get_flag ieee_get_halting_mode ieee_get_rounding_mode ieee_get_status ieee_get_underflow_mode "
    "ieee_inexact ieee_invalid ieee_is_finite ieee_is_nan ieee_is_negative ieee_is_normal ieee_logb "
    "ieee_nearest ieee_negative_denormal ieee_negative_inf ieee_negative_normal ieee_negative_subnormal "
    "ieee_negative_zero ieee_next_after ieee_other ieee_other_value ieee_overflow ieee_positive_denormal "
    "ieee_positive_inf ieee_positive_normal ieee_positive_subnormal ieee_positive_zero ieee_quiet_nan "
    "ieee_rem ieee_rint ieee_round_type ieee_scalb ieee_selected_real_kind ieee_set_flag "
    "ieee_set_halting_mode ieee_set_rounding_mode ieee_set_status ieee_set_underflow_mode "
    "ieee_signaling_nan ieee_status_type ieee_support_datatype ieee_support_denormal ieee_support_divide "
    "ieee_support_flag ieee_support_halting ieee_support_inf ieee_support_io ieee_support_nan "
    "ieee_support_rounding ieee_support_sqrt ieee_support_standard ieee_support_subnormal "
    "ieee_support_underflow_control ieee_to_zero ieee_underflow ieee_unordered ieee_up ieee_usual "
    "ieee_value operator(/=) operator(==) ";
/// Locks and allocators are left out, as their kinds differ.
constexpr llvm::StringLiteral ompLib =
    "omp_get_active_level omp_get_ancestor_thread_num omp_get_cancellation omp_get_default_device "
    "omp_get_device_num omp_get_dynamic omp_get_initial_device omp_get_level omp_get_max_active_levels "
    "omp_get_max_task_priority omp_get_max_teams omp_get_max_threads omp_get_nested omp_get_num_devices "
    "omp_get_num_places omp_get_num_procs omp_get_num_teams omp_get_num_threads omp_get_place_num "
    "omp_get_proc_bind omp_get_schedule omp_get_team_num omp_get_team_size omp_get_thread_limit "
    "omp_get_thread_num omp_get_wtick omp_get_wtime omp_in_final omp_in_parallel omp_is_initial_device "
    "omp_lock_hint_kind omp_nest_lock_kind omp_proc_bind_kind omp_sched_auto omp_sched_dynamic "
    "omp_sched_guided omp_sched_kind omp_sched_static omp_set_default_device omp_set_dynamic "
    "omp_set_max_active_levels omp_set_nested omp_set_num_teams omp_set_num_threads omp_set_schedule "
    "omp_sync_hint_kind ";

llvm::SmallVector<llvm::StringRef, 0> words(llvm::StringRef list) {
  llvm::SmallVector<llvm::StringRef, 0> found;
  list.split(found, ' ', -1, /*KeepEmpty=*/false);
  return found;
}

std::optional<IntrinsicEntity> byPlace(const char* module, llvm::StringRef list, size_t place) {
  const auto names = words(list);
  if (place >= names.size() || names[place] == "-")
    return std::nullopt;
  return IntrinsicEntity{module, names[place].str()};
}

std::optional<IntrinsicEntity> byName(const char* module, llvm::StringRef list, const std::string& name) {
  if (!llvm::is_contained(words(list), name))
    return std::nullopt;
  return IntrinsicEntity{module, name};
}

} // namespace

std::string IntrinsicEntity::importAs(const std::string& localName) const {
  return "use,intrinsic::" + module + ",only:" + (localName == name ? "" : localName + "=>") + name + "\n";
}

std::optional<IntrinsicEntity> flangEntity(const Symbol& symbol) {
  if (symbol.module == "__iso_c_binding")
    return byPlace("iso_c_binding", isoCBinding, symbol.intrinsicId);
  if (symbol.module == "iso_fortran_env")
    return byPlace("iso_fortran_env", isoFortranEnv, symbol.intrinsicId);
  return flangGeneric(llvm::StringRef(symbol.name).lower(), symbol);
}

std::optional<IntrinsicEntity> flangGeneric(const std::string& name, const Symbol& specific) {
  if (specific.module == "ieee_features")
    return byName("ieee_features", ieeeFeatures, name);
  if (isIeeeModule(specific.module))
    return byName("ieee_arithmetic", ieeeArithmetic, name);
  if (specific.module == "omp_lib" || specific.module == "omp_lib_kinds")
    return byName("omp_lib", ompLib, name);
  return std::nullopt;
}

bool isIeeeModule(std::string_view module) {
  return module == "ieee_arithmetic" || module == "ieee_exceptions" || module == "ieee_features";
}

} // namespace narabi::fortran::modules
