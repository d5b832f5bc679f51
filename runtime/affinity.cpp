#include "runtime/affinity.hpp"

#include <pthread.h>
#include <sched.h>

#include <fstream>
#include <set>
#include <utility>

namespace udop {

Affinity plan_affinity(const Program& program, int host, const Processors& processors) {
    std::set<std::pair<int, int>> machine_cores;
    for (const Stage& stage : program.stages) {
        for (const Worker& worker : stage.workers)
            if (program.hosts[worker.host] == program.hosts[host])
                machine_cores.emplace(worker.host, worker.core);
    }

    Affinity affinity{.oversubscribed = machine_cores.size() > processors.numbers.size()};
    // A plan that leaves most of the machine free may well share it with another, pinned to the same place.
    const bool pin = !affinity.oversubscribed && 2 * machine_cores.size() > processors.physical_cores;
    std::size_t position = 0;
    for (const auto& [owner, core] : machine_cores) {
        if (owner == host) {
            affinity.cores.push_back(core);
            if (pin) affinity.processors[core] = processors.numbers[position];
        }
        position++;
    }
    if (affinity.cores.empty()) affinity.cores.push_back(0);
    return affinity;
}

Processors allowed_processors() {
    cpu_set_t mask;
    if (sched_getaffinity(0, sizeof mask, &mask) != 0) return {};
    std::vector<int> numbers;
    std::vector<int> siblings;
    std::set<std::string> cores;
    for (int number = 0; number < CPU_SETSIZE; number++) {
        if (!CPU_ISSET(number, &mask)) continue;
        std::string core = std::to_string(number);
        std::ifstream("/sys/devices/system/cpu/cpu" + core + "/topology/thread_siblings_list") >> core;
        (cores.insert(core).second ? numbers : siblings).push_back(number);
    }
    numbers.insert(numbers.end(), siblings.begin(), siblings.end());
    return {numbers, cores.size()};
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
