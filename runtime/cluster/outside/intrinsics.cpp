// The intrinsic procedures that ask about the outside world, or act on it. Each runs on the leader alone.
#include "dry_run.h"
#include "local_io.h"
#include "results.h"

#include <cstdlib>
#include <type_traits>

namespace narabi::outside {
namespace {

/// The arguments that a procedure defines. Any of them may be absent.
struct Results {
  Place places[5];
  Descriptor* array = nullptr;
};

template <class Real> void runAndShare(Real real, const Results& results, Place value) {
  promiseResults();
  if (!isFollower())
    callLibrary(real);
  const Place* places = results.places;
  share({value, places[0], places[1], places[2], places[3], places[4]});
  if (results.array)
    shareElements(Elements(*results.array, results.array->type.bytes));
}

template <class Real> auto onLeader(Real real, const Results& results) {
  if constexpr (std::is_void_v<decltype(real())>) {
    runAndShare(real, results, {});
  } else {
    decltype(real()) value{};
    runAndShare([&] { value = real(); }, results, &value);
    return value;
  }
}

/// For functions whose result the library allocates.
template <class Real> void allocateOnLeader(Real real, char** text, size_t* length) {
  if (standsAside())
    return real();
  onLeader(real, {{length}});
  if (isFollower())
    *text = static_cast<char*>(std::malloc(*length));
  share({{*text, *length}});
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): many of the parameters are types.

/// `guard` may check the arguments, or change them for a dry run. What follows them initialises Results.
#define GUARDED(guard, Result, name, parameters, arguments, ...)                                             \
  WRAPPER(Result, name, parameters) {                                                                        \
    guard;                                                                                                   \
    if (standsAside())                                                                                       \
      return REAL(name) arguments;                                                                           \
    return onLeader([&] { return REAL(name) arguments; }, {__VA_ARGS__});                                    \
  }
#define ON_LEADER(...) GUARDED({}, __VA_ARGS__)
#define ON_UNIT(...) GUARDED(requireOwnUnit(*unit), __VA_ARGS__)

// clang-format off

// The shapes that recur. Character lengths follow all other arguments.
#define QUERY(Result, name) ON_LEADER(Result, name, (), ())
#define OF_NUMBER(Result, name, Number) ON_LEADER(Result, name, (Number* number), (number))
#define OF_TEXT(Result, name, ...) GUARDED(__VA_ARGS__, Result, name, (char* text, size_t n), (text, n))
#define OF_TWO_TEXTS(Result, name, guard) \
  GUARDED(guard, Result, name, (char* a, char* b, size_t m, size_t n), (a, b, m, n))
#define SETS_NUMBER(name, Number) ON_LEADER(void, name, (Number* number), (number), {number})
#define SETS_TEXT(Result, name) ON_LEADER(Result, name, (char* text, size_t n), (text, n), {{text, n}})
#define SETS_ARRAY(Result, name) ON_LEADER(Result, name, (Descriptor* array), (array), {}, array)
#define SETS_TEXT_AND_STATUS(name, Integer) \
  ON_LEADER(void, name, (char* text, Integer* status, size_t n), (text, status, n), {{text, n}, status})
#define TEXT_SETS_STATUS(name, Integer, ...) \
  GUARDED(__VA_ARGS__, void, name, (char* text, Integer* status, size_t n), (text, status, n), {status})
#define TWO_TEXTS_SET_STATUS(name, Integer, guard) \
  GUARDED(guard, void, name, (char* a, char* b, Integer* status, size_t m, size_t n), \
          (a, b, status, m, n), {status})
#define NUMBER_SETS_TEXT(name, Number) \
  ON_LEADER(void, name, (Number* number, char* text, size_t n), (number, text, n), {{text, n}})
#define NUMBER_SETS_NUMBER(name, Given, Set) ON_LEADER(void, name, (Given* given, Set* set), (given, set), {set})
#define PROCESS_TIMES(name) \
  SETS_ARRAY(float, name) \
  ON_LEADER(void, name##_sub, (Descriptor* parts, float* sum), (parts, sum), {sum}, parts)
#define FILE_STATUS(name, Integer) \
  GUARDED(redirect(path, n, FileUse::Query), Integer, name, (char* path, Descriptor* values, size_t n), \
          (path, values, n), {}, values) \
  GUARDED(redirect(path, n, FileUse::Query), void, name##_sub, \
          (char* path, Descriptor* values, Integer* status, size_t n), (path, values, status, n), {status}, values)
#define ON_TWO_PATHS(name, Integer) \
  OF_TWO_TEXTS(Integer, name, (redirect(a, m, FileUse::Refer), redirect(b, n, FileUse::Refer))) \
  TWO_TEXTS_SET_STATUS(name##_sub, Integer, (redirect(a, m, FileUse::Refer), redirect(b, n, FileUse::Refer)))

// Clocks.
SETS_NUMBER(cpu_time_4, float)
SETS_NUMBER(cpu_time_8, double)
SETS_NUMBER(cpu_time_16, long double)
#ifdef __x86_64__
SETS_NUMBER(cpu_time_10, long double)
#endif
SETS_NUMBER(second_sub, float)
QUERY(float, second)
OF_NUMBER(float, secnds, float)
PROCESS_TIMES(etime)
PROCESS_TIMES(dtime)
QUERY(int32_t, mclock)
QUERY(int64_t, mclock8)
QUERY(int32_t, time_func)
QUERY(int64_t, time8_func)
SETS_TEXT(void, fdate_sub)
NUMBER_SETS_TEXT(ctime_sub, int64_t)
ON_LEADER(void, date_and_time, (char* date, char* time, char* zone, Descriptor* values, size_t l, size_t m, size_t n),
          (date, time, zone, values, l, m, n), {{date, l}, {time, m}, {zone, n}}, values)

// The process.
QUERY(int32_t, getpid)
QUERY(int32_t, getuid)
QUERY(int32_t, getgid)
SETS_TEXT(void, getlog)
SETS_TEXT(int32_t, hostnm)
SETS_TEXT(int32_t, getcwd)
SETS_TEXT(void, gerror)
OF_TEXT(void, perror_sub)
ON_LEADER(void, getenv, (char* name, char* value, size_t m, size_t n), (name, value, m, n), {{value, n}})
OF_TEXT(int32_t, system, disarm(text, n))
TEXT_SETS_STATUS(system_sub, int32_t, disarm(text, n))
GUARDED(signal = isDryRun ? 0 : signal, int32_t, kill, (int32_t process, int32_t signal), (process, signal))
GUARDED(signal = isDryRun ? 0 : signal, void, kill_sub, (int32_t process, int32_t signal, int32_t* status),
        (process, signal, status), {status})
ON_LEADER(void, pause_numeric, (int64_t code), (code))
OF_TEXT(void, pause_string)

// Files and units.
OF_TEXT(int32_t, unlink, redirect(text, n, FileUse::Refer))
OF_TWO_TEXTS(int32_t, access_func, redirect(a, m, FileUse::Query))
OF_TWO_TEXTS(int32_t, chmod_func, redirect(a, m, FileUse::Change))
NUMBER_SETS_TEXT(ttynam_sub, int32_t)
OF_NUMBER(int64_t, ftell, int32_t)
ON_UNIT(void, fseek_sub, (int32_t* unit, int64_t* offset, int32_t* whence, int32_t* status),
        (unit, offset, whence, status), {status})
SETS_TEXT(int32_t, fget)
OF_TEXT(int32_t, fput)
ON_UNIT(int32_t, fgetc, (int32_t* unit, char* text, size_t n), (unit, text, n), {{text, n}})
ON_UNIT(int32_t, fputc, (int32_t* unit, char* text, size_t n), (unit, text, n))

#define FOR_EVERY_KIND(kind, Integer) \
  NUMBER_SETS_NUMBER(ftell_i##kind##_sub, int32_t, Integer) \
  SETS_TEXT_AND_STATUS(fget_i##kind##_sub, Integer) \
  TEXT_SETS_STATUS(fput_i##kind##_sub, Integer) \
  ON_UNIT(void, fgetc_i##kind##_sub, (int32_t* unit, char* text, Integer* status, size_t n), \
          (unit, text, status, n), {{text, n}, status}) \
  ON_UNIT(void, fputc_i##kind##_sub, (int32_t* unit, char* text, Integer* status, size_t n), \
          (unit, text, status, n), {status})

FOR_EVERY_KIND(1, int8_t)
FOR_EVERY_KIND(2, int16_t)
FOR_EVERY_KIND(4, int32_t)
FOR_EVERY_KIND(8, int64_t)

#define FOR_DEFAULT_KINDS(kind, Integer) \
  ON_LEADER(void, system_clock_##kind, (Integer* count, Integer* rate, Integer* most), (count, rate, most), \
            {count, rate, most}) \
  SETS_ARRAY(void, itime_i##kind) \
  SETS_ARRAY(void, idate_i##kind) \
  ON_LEADER(void, ltime_i##kind, (Integer* time, Descriptor* values), (time, values), {}, values) \
  QUERY(Integer, ierrno_i##kind) \
  SETS_TEXT_AND_STATUS(hostnm_i##kind##_sub, Integer) \
  SETS_TEXT_AND_STATUS(getcwd_i##kind##_sub, Integer) \
  ON_LEADER(void, get_environment_variable_i##kind, \
            (char* name, char* value, Integer* length, Integer* status, Integer* trims, size_t m, size_t n), \
            (name, value, length, status, trims, m, n), {{value, n}, length, status}) \
  GUARDED(disarm(command, m), void, execute_command_line_i##kind, \
          (char* command, Integer* waits, Integer* exit, Integer* status, char* message, size_t m, size_t n), \
          (command, waits, exit, status, message, m, n), {exit, status, {message, n}}) \
  OF_TEXT(Integer, chdir_i##kind) \
  TEXT_SETS_STATUS(chdir_i##kind##_sub, Integer) \
  OF_NUMBER(Integer, umask_i##kind, Integer) \
  NUMBER_SETS_NUMBER(umask_i##kind##_sub, Integer, Integer) \
  TEXT_SETS_STATUS(unlink_i##kind##_sub, Integer, redirect(text, n, FileUse::Refer)) \
  TWO_TEXTS_SET_STATUS(chmod_i##kind##_sub, Integer, redirect(a, m, FileUse::Change)) \
  ON_TWO_PATHS(rename_i##kind, Integer) \
  ON_TWO_PATHS(link_i##kind, Integer) \
  ON_TWO_PATHS(symlnk_i##kind, Integer) \
  FILE_STATUS(stat_i##kind, Integer) \
  FILE_STATUS(lstat_i##kind, Integer) \
  ON_LEADER(Integer, fstat_i##kind, (Integer* unit, Descriptor* values), (unit, values), {}, values) \
  ON_LEADER(void, fstat_i##kind##_sub, (Integer* unit, Descriptor* values, Integer* status), \
            (unit, values, status), {status}, values) \
  OF_NUMBER(Integer, fnum_i##kind, Integer) \
  OF_NUMBER(Integer, isatty_l##kind, int32_t)

FOR_DEFAULT_KINDS(4, int32_t)
FOR_DEFAULT_KINDS(8, int64_t)

// clang-format on

#define ALLOCATES_TEXT(name, parameters, arguments)                                                          \
  WRAPPER(void, name, parameters) {                                                                          \
    allocateOnLeader([&] { REAL(name) arguments; }, text, length);                                           \
  }

ALLOCATES_TEXT(fdate, (char** text, size_t* length), (text, length))
ALLOCATES_TEXT(ctime, (char** text, size_t* length, int64_t time), (text, length, time))
ALLOCATES_TEXT(ttynam, (char** text, size_t* length, int32_t unit), (text, length, unit))

// Like PRINT, these send no message.
#define UNAWAITED(name, parameters, arguments)                                                               \
  WRAPPER(void, name, parameters) {                                                                          \
    if (!isFollower())                                                                                       \
      REAL(name) arguments;                                                                                  \
  }

UNAWAITED(flush_i4, (int32_t* unit), (unit))
UNAWAITED(flush_i8, (int64_t* unit), (unit))
UNAWAITED(backtrace, (), ())

// NOLINTEND(bugprone-macro-parentheses)

} // namespace narabi::outside
