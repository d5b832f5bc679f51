#include "runtime/affinity.hpp"

#include <pthread.h>
#include <sched.h>

#include <set>
#include <utility>

namespace udop {

Affinity plan_affinity(const Program& program, int host, const std::vector<int>& processors) {
    std::set<std::pair<int, int>> machine_cores;
    for (const Stage& stage : program.stages) {
        for (const Worker& worker : stage.workers)
            if (program.hosts[worker.host] == program.hosts[host])
                machine_cores.emplace(worker.host, worker.core);
    }

    Affinity affinity{.oversubscribed = machine_cores.size() > processors.size()};
    // A plan that leaves most of the machine free may well share it with another, pinned to the same place.
    const bool pin = !affinity.oversubscribed && 2 * machine_cores.size() > processors.size();
    std::size_t position = 0;
    for (const auto& [owner, core] : machine_cores) {
        if (owner == host) {
            affinity.cores.push_back(core);
            if (pin) affinity.processors[core] = processors[position];
        }
        position++;
    }
    if (affinity.cores.empty()) affinity.cores.push_back(0);
    return affinity;
}

std::vector<int> allowed_processors() {
    std::vector<int> processors;
    cpu_set_t mask;
    if (sched_getaffinity(0, sizeof mask, &mask) != 0) return processors;
    for (int processor = 0; processor < CPU_SETSIZE; processor++)
        if (CPU_ISSET(processor, &mask)) processors.push_back(processor);
    return processors;
}

void pin_this_thread(int processor) {
    cpu_set_t mask;
    CPU_ZERO(&mask);
    CPU_SET(processor, &mask);
    sched_setaffinity(0, sizeof mask, &mask);  // If it is refused, the run is only slower.
}

void enlarge_thread_stacks() {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, std::size_t{256} << 20);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

}  // namespace udop
