#pragma once

#include <memory>

#include "verifier/examiner/instance.hpp"

namespace udop::examiner {

/// How hard to look at a firing.
enum class Depth {
    none,    ///< Only its result is needed, for the nodes that follow.
    glance,  ///< The kernel is called once, on guarded arrays.
    full,    ///< It is called in every way that its UDOP allows.
};

/// Checks one kernel of one node against its UDOP, firing by firing.
class Exam {
public:
    explicit Exam(Examinee& examinee) : examinee_(examinee), instance_(examinee, 0) {}
    virtual ~Exam() = default;

    [[nodiscard]] Examinee& examinee() const { return examinee_; }
    [[nodiscard]] Instance& instance() { return instance_; }

    /// Gives what the kernel makes of the domain where all else is dense and zero, much as in a real run.
    virtual Result examine(const Specimen& specimen, Depth depth) = 0;
    /// Whether its results are worth comparing with another kernel's.
    [[nodiscard]] virtual bool is_comparable(const Specimen& specimen) const = 0;
    /// Empty for a kernel that cannot be run twice on one token.
    [[nodiscard]] virtual Yardstick::Rerun rerun(const Specimen& specimen) = 0;
    /// After the last firing.
    virtual void finish() = 0;

protected:
    Examinee& examinee_;
    Instance instance_;
};

/// For a PURE or SPLIT node, whose kernel may be called at will.
std::unique_ptr<Exam> make_pure_exam(Examinee& examinee);

/// For any other node, whose kernel must see each token once. Copies of it see them under different poisons.
std::unique_ptr<Exam> make_stateful_exam(Examinee& examinee);

}  // namespace udop::examiner
