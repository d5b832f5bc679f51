// The operators of reductions and atomic updates, for code that udop-cc writes.
#pragma once

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <type_traits>

#ifdef __CUDACC__
#define UDOP_ANYWHERE __host__ __device__
#else
#define UDOP_ANYWHERE
#endif

namespace udop::offload {

template <class T>
constexpr T highest =
    std::is_integral_v<T> ? std::numeric_limits<T>::max() : std::numeric_limits<T>::infinity();
template <class T>
constexpr T lowest =
    std::is_integral_v<T> ? std::numeric_limits<T>::min() : -std::numeric_limits<T>::infinity();

#define UDOP_OPERATOR(name, start, result)          \
    struct name {                                   \
        template <class T>                          \
        UDOP_ANYWHERE static T identity() {         \
            return static_cast<T>(start);           \
        }                                           \
        template <class A, class B>                 \
        UDOP_ANYWHERE static auto apply(A a, B b) { \
            return static_cast<void>(a), (result);  \
        }                                           \
    }
UDOP_OPERATOR(Add, 0, a + b);
UDOP_OPERATOR(Subtract, 0, a - b);
UDOP_OPERATOR(Multiply, 1, a* b);
UDOP_OPERATOR(Divide, 1, a / b);
UDOP_OPERATOR(BitAnd, -1, a& b);
UDOP_OPERATOR(BitOr, 0, a | b);
UDOP_OPERATOR(BitXor, 0, a ^ b);
UDOP_OPERATOR(ShiftLeft, 0, a << b);
UDOP_OPERATOR(ShiftRight, 0, a >> b);
UDOP_OPERATOR(And, 1, a&& b);
UDOP_OPERATOR(Or, 0, a || b);
UDOP_OPERATOR(Min, highest<T>, b < a ? b : a);
UDOP_OPERATOR(Max, lowest<T>, b > a ? b : a);
UDOP_OPERATOR(Assign, 0, b);
#undef UDOP_OPERATOR

/// For `x = e - x`.
template <class Operator>
struct Reversed {
    template <class A, class B>
    UDOP_ANYWHERE static auto apply(A a, B b) {
        return Operator::apply(b, a);
    }
};

template <class Operator, class T, class Operand>
UDOP_ANYWHERE void combine(T& target, Operand operand) {
    target = static_cast<T>(Operator::apply(target, operand));
}

template <class T>
struct Change {
    T before;
    T after;
};

/// T has 4 or 8 bytes.
template <class Operator, class T, class Operand>
UDOP_ANYWHERE Change<T> atomically(T& target, Operand operand) {
    const auto change = [&](T old) { return Change<T>{old, static_cast<T>(Operator::apply(old, operand))}; };
#ifdef __CUDA_ARCH__
    using Bits = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
    Bits* const bits = reinterpret_cast<Bits*>(&target);
    if constexpr (std::is_same_v<Operator, Add> && std::is_integral_v<T> && std::is_integral_v<Operand>) {
        return change(static_cast<T>(atomicAdd(bits, static_cast<Bits>(operand))));
    } else if constexpr (std::is_same_v<Operator, Add> && std::is_floating_point_v<T>) {
        return change(atomicAdd(&target, static_cast<T>(operand)));
    } else {
        for (Bits seen = *static_cast<volatile Bits*>(bits);;) {
            T old;
            memcpy(&old, &seen, sizeof old);
            const Change<T> result = change(old);
            Bits wanted;
            memcpy(&wanted, &result.after, sizeof wanted);
            const Bits expected = seen;
            if (wanted == expected || (seen = atomicCAS(bits, expected, wanted)) == expected) return result;
        }
    }
#else
    const Change<T> result = change(target);
    target = result.after;
    return result;
#endif
}

template <class T>
UDOP_ANYWHERE T read_atomically(const T& source) {
    return *static_cast<const volatile T*>(&source);
}

/// As glibc's isinf gives it.
template <class T>
UDOP_ANYWHERE int sign_of_infinity(T x) {
    return x == highest<T> ? 1 : x == lowest<T> ? -1 : 0;
}

}  // namespace udop::offload
