#include "offload/translator/library.hpp"

namespace udop::translator {
namespace {

constexpr std::string_view real_functions =
    " acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 fabs "
    "fdim floor fma fmax fmin"
    " fmod hypot ilogb j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround nearbyint "
    "nextafter pow remainder"
    " rint round scalbn sin sinh sqrt tan tanh tgamma trunc y0 y1 yn ";
constexpr std::string_view other_mathematics =
    " abs labs llabs isnan isinf isinf_sign isfinite expect inf inff huge_val huge_valf nan nanf ";
constexpr std::string_view fillers = " frexp frexpf modf modff sincos sincosf memset ";
constexpr std::string_view harmless =
    " malloc clock rand srand random drand48 putchar fflush omp_get_wtime omp_get_wtick omp_get_thread_num "
    "omp_get_num_threads"
    " omp_get_max_threads omp_get_num_procs omp_set_num_threads MPI_Wtime udop_offload_set_launch "
    "udop_offload_start ";
constexpr std::string_view readers =
    " printf fprintf puts fputs fputc putc fwrite strlen strcmp strncmp memcmp atoi atof ";
constexpr std::string_view users =
    " free memmove sprintf snprintf fread fgets scanf fscanf sscanf time gettimeofday clock_gettime ";
constexpr std::string_view streams =
    " printf fprintf puts fputs fputc putc putchar fwrite fread fgets scanf fscanf fopen fclose fflush "
    "perror read write ";

bool is_among(std::string_view names, const std::string& name) {
    return names.find(' ' + name + ' ') != std::string_view::npos;
}

bool is_pure(const Stmt* statement, int depth) {
    constexpr int deepest = 16;
    return depth < deepest && !has(statement, [&](const Stmt* node) {
               const auto* call = dyn_cast<CallExpr>(node);
               if (call == nullptr || library_of(call) == Library::mathematics) return false;
               const FunctionDecl* function = definition_of(call);
               if (function == nullptr) return true;
               const auto is_own = [](const Access& access) {
                   const VarDecl* variable = variable_of(access.place);
                   return isa<CallExpr>(access.place) ||
                          (variable != nullptr && variable->hasLocalStorage() &&
                           !(access.is_write && variable->getType()->isReferenceType()));
               };
               return !llvm::all_of(accesses_in(function->getBody()), is_own) ||
                      !is_pure(function->getBody(), depth + 1);
           });
}

}  // namespace

std::string library_name(const CallExpr* call) {
    const FunctionDecl* callee = call->getDirectCallee();
    if (callee == nullptr || callee->getIdentifier() == nullptr) return "";
    StringRef name = callee->getName();
    name.consume_front("__builtin_");
    return name.str();
}

Library library_of(const CallExpr* call) {
    const std::string name = library_name(call);
    if (name.empty() || !call->getDirectCallee()->isExternC()) return Library::unknown;
    if (const FunctionDecl* own = definition_of(call);
        own != nullptr && !own->getASTContext().getSourceManager().isInSystemHeader(own->getLocation()))
        return Library::unknown;
    if (is_among(real_functions, name) || is_among(other_mathematics, name) ||
        (name.ends_with('f') && is_among(real_functions, name.substr(0, name.size() - 1))))
        return Library::mathematics;
    if (is_among(fillers, name)) return Library::fills_arguments;
    if (name == "memcpy") return Library::copies;
    if (is_among(harmless, name)) return Library::harmless;
    if (is_among(readers, name)) return Library::reads_arguments;
    return is_among(users, name) ? Library::uses_arguments : Library::unknown;
}

bool does_input_or_output(const CallExpr* call) {
    const auto* shift = dyn_cast<CXXOperatorCallExpr>(call);
    const CXXRecordDecl* record = shift == nullptr ? nullptr : shift->getType()->getAsCXXRecordDecl();
    return record != nullptr ? record->getName().ends_with("stream") : is_among(streams, library_name(call));
}

bool calls_only_pure(const Stmt* statement) { return is_pure(statement, 0); }

}  // namespace udop::translator
