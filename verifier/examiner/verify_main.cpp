#include "verifier/examiner/verify_main.hpp"

#include <sys/resource.h>

#include <csignal>
#include <deque>
#include <future>
#include <map>

#include "base/files.hpp"
#include "runtime/affinity.hpp"
#include "runtime/host.hpp"
#include "verifier/examiner/node_exam.hpp"

namespace udop {
namespace {
using namespace examiner;

std::vector<KernelCode> copies_of(const Node& node, const Subject& subject,
                                  std::initializer_list<LinkedKernel> linked) {
    std::vector<KernelCode> copies;
    for (const LinkedKernel& candidate : linked)
        if (candidate.node == node.name && candidate.kernel == subject.kernel)
            copies.push_back(code_of(*candidate.entry_points));
    return copies;
}

/// The executor's failure ends the process at once, so that no kernel is torn down halfway.
[[noreturn]] void give_up(const Journal& journal, const std::exception_ptr& failure) try {
    std::rethrow_exception(failure);
} catch (const std::bad_alloc&) {
    journal.die({}, "this machine is out of memory");
} catch (const std::exception& error) {
    journal.die({}, error.what());
}

void examine(const Program& program, const Brief& brief, std::initializer_list<LinkedKernel> linked,
             const Backends& backends, Journal& journal) {
    Memory host;
    std::map<Api, Memory> gpus;
    std::deque<Examinee> examinees;
    std::map<int, std::vector<Examinee*>> by_node;
    for (int index = 0; index < std::ssize(brief.subjects); index++) {
        const Subject& subject = brief.subjects[index];
        if (subject.dropped) continue;
        const Api api = subject.uses_opencl ? Api::opencl : Api::cuda;
        if (subject.on_gpu && !gpus.contains(api)) gpus.try_emplace(api, open_device(backends, api, 0));
        by_node[subject.node].push_back(&examinees.emplace_back(
            program.flow, brief, index, copies_of(program.flow.nodes[subject.node], subject, linked), host,
            subject.on_gpu ? gpus.at(api) : host, journal));
    }
    std::deque<NodeExam> exams;
    std::vector<KernelCode> kernels(program.stages.size());
    for (const auto& [node, its_examinees] : by_node)
        kernels[node] = exams.emplace_back(program.flow, its_examinees, brief.tokens).code();

    const Timings timings = run_host(program, std::move(kernels),
                                     {.on_failure = [&](const auto& failure) { give_up(journal, failure); }});
    // The first thread's stack is too small for some kernels.
    for (NodeExam& exam : exams) std::async(std::launch::async, &NodeExam::replay_samples, &exam).get();

    journal.report().complete = true;
    journal.report().cut_short = std::ranges::any_of(
        timings.stages, [&](const StageTiming& stage) { return stage.firings >= program.trial->tokens; });
    journal.save();
}

}  // namespace

int verify_main(int argc, char** argv, std::initializer_list<LinkedKernel> kernels, Backends backends) {
    if (argc != 2) return 2;
    const std::filesystem::path folder = argv[1];
    const Program program = program_from_json(Json::parse(read_file(folder / program_file)));
    const Brief brief = brief_from_json(Json::parse(read_file(folder / brief_file)));
    Journal journal(folder, brief.subjects.size());

    // Crashes are expected here, and the alarm that ends a call may have been ignored by whoever started us.
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(SIGALRM, SIG_DFL);
    enlarge_thread_stacks();
    try {
        examine(program, brief, kernels, backends, journal);
    } catch (const std::exception&) {
        give_up(journal, std::current_exception());
    }
    return EXIT_SUCCESS;
}

}  // namespace udop
